package study

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

func TestFrontFollowsTheTrials(t *testing.T) {
	const rest = "\nparameters: {x: {type: float, low: 0, high: 1}}\nfidelity: {name: n, low: 1, high: 3}\nconstraints: y > 0"
	for _, objectives := range []string{"y: minimize", "y: minimize, z: maximize", "y: minimize, z: maximize, w: minimize"} {
		file := must(spec.Parse("s.yaml", []byte("objectives: {"+objectives+"}"+rest)))
		rapid.Check(t, func(t *rapid.T) {
			l := newLedger(file)
			l.best()
			draw := func(most int) float64 { return float64(rapid.IntRange(0, most).Draw(t, "")) }
			for i := range 30 {
				content := store.Content{State: store.Complete, Outcomes: map[string]float64{"y": draw(4), "z": draw(4), "w": draw(4)}}
				l.put(Trial{Trial: store.Trial{Number: i + 1, Content: content, Ended: time.Unix(int64(draw(5)), 0)}, Setting: []float64{0, 1 + draw(3)}})
				if got, want := fmt.Sprint(l.front.trials), fmt.Sprint(frontOf(file, l.trials)); got != want {
					t.Fatalf("got %s, want %s", got, want)
				}
			}
		})
	}
}
