package insight

import (
	"fmt"
	"math"
	"testing"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/studytest"
)

func TestOnlyRivalsMakeProgress(t *testing.T) {
	s := studytest.Open(t, "parameters: {x: "+unit+"}\nfidelity: {name: n, low: 1, high: 9}\nconstraints: [z <= 5]\n"+
		"objectives: {y: {goal: maximize, reference: 1}, z: {goal: minimize, reference: 6}}")
	s.Record(false, "", "x=0.1", "n=3", "y=9", "z=1")
	s.Record(false, "", "x=0.2", "n=9", "y=2", "z=2")
	s.Record(true, "", "x=0.3", "n=9")
	s.Record(false, "", "x=0.4", "n=9", "y=8", "z=5.5")
	s.Record(false, "", "x=0.5", "n=9", "y=4", "z=4")
	s.Record(false, "", "x=0.6", "n=1")
	volumes, reference := Hypervolumes(s.Spec, s.Trials(), s.Best())
	got := fmt.Sprint(BestSoFar(s.Spec, s.Trials(), s.Best(), s.Spec.Objectives[0]), volumes, reference, s.Costs(s.Trials()))
	if want := "[NaN 2 2 2 4 4] [0 4 4 4 8 8] [1 6] [3 9 9 9 9 0]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestHypervolumesEndAtThatOfTheFront(t *testing.T) {
	s := studytest.Open(t, cube+"objectives: {u: maximize, v: minimize, w: {goal: maximize, reference: 0.2}}")
	s.Measure(s.Sample(200), func(x space.Setting) []float64 { return x })
	volumes, _ := Hypervolumes(s.Spec, s.Trials(), s.Best())
	if want := study.Hypervolume(s.Spec, s.Best()); math.Abs(volumes[199]-want) > 1e-12 {
		t.Errorf("got %v, want %v", volumes[199], want)
	}
}

func TestThresholds(t *testing.T) {
	for constraint, want := range map[string]string{
		"y <= 14": "[14]", "2*y - 1 > 4": "[2.5]", "12 <= y <= 25": "[12 25]", "y <= 30*a": "[]", "y + z <= 20": "[]", "z <= 15": "[]",
	} {
		s := studytest.Open(t, cube+minimizeY+"outcomes: [z]\nconstraints: ["+constraint+"]")
		s.Measure(s.Sample(10), func(x space.Setting) []float64 { return []float64{10 + 10*x[1], 10 + 10*x[2]} })
		if got := fmt.Sprintf("%.6g", Thresholds(s.Spec, s.Trials(), "y")); got != want {
			t.Errorf("%s gives %s, want %s", constraint, got, want)
		}
	}
}
