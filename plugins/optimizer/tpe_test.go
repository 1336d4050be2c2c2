package optimizer

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
)

func TestDensityIsThatOfItsSamples(t *testing.T) {
	const bins, draws = 4, 40_000
	h := core.History{
		Columns: []core.Column{{}, {Kind: core.Choice, Levels: 3}},
		X:       core.Points{Dim: 2, Data: []float64{0.05, 0, 0.2, 2, 0.3, 2}},
	}
	d, rng := newDensity(h, []int{0, 1, 2}, falling(3)), core.Seed(1).Rand()
	var got, want [3 * bins]float64
	for range draws {
		point, _ := d.sample(rng)
		got[int(point[1])*bins+int(point[0]*bins)] += 1.0 / draws
	}
	const steps = 100 * bins
	for i := range 3 * steps {
		// The weights add up to 4, and the uniform density is 1/3.
		want[i/100] += math.Exp(d.logAt([]float64{(float64(i%steps) + 0.5) / steps, float64(i / steps)}, []int{0, 1})) / (4 * 3 * steps)
	}
	if !floats.EqualApprox(got[:], want[:], 0.007) {
		t.Errorf("the samples fall as %.3f, and the density is %.3f", got, want)
	}
}

func TestTPEInAConditionalSpace(t *testing.T) {
	tree := must(space.New(
		space.Choice("model", "a", "b", "c"), space.Int("n", 1, 20), space.Choice("kind", "p", "q", "r", "s", "t", "u"),
		when(`model == "a"`, space.Float("x", 0, 1)), when(`model == "b"`, space.Float("y", 0, 1)), when(`model == "b"`, space.Float("z", 0, 1)),
	))
	f := func(x []float64) []float64 {
		branch := []float64{0.5 + math.Abs(x[3]-0.2), math.Abs(x[4]-0.8) + math.Abs(x[5]-0.3), 0.8}[int(x[0])]
		return []float64{branch + math.Abs(x[1]-14)/20 + math.Abs(x[2]-2)/5}
	}
	got, random := meanOver(t, loop.Task{Space: tree}, NewTPE(), 100, f, bestValue), meanOver(t, loop.Task{Space: tree}, nil, 100, f, bestValue)
	if got > random/2 {
		t.Errorf("the regret is %v, and that of random search %v", got, random)
	}
}

func TestTPEAvoidsFailures(t *testing.T) {
	f := func(x []float64) []float64 {
		if x[0] < 0.6 {
			return nil
		}
		return []float64{math.Abs(x[1] - 0.5)}
	}
	failed := meanOver(t, loop.Task{Space: square()}, NewTPE(), 80, f, func(l *loop.Loop) (share float64) {
		for _, trial := range l.Trials()[40:] {
			if trial.Status == core.Failed {
				share += 1.0 / 40
			}
		}
		return share
	})
	if failed > 0.2 {
		t.Errorf("a share of %v fails late in a run, against 0.6 at random", failed)
	}
}

func TestTPEKeepsABatchApart(t *testing.T) {
	line := must(space.New(space.Int("n", 1, 30)))
	l := run(t, loop.Task{Space: line, Verbatim: true}, NewTPE(), 10, func(x []float64) []float64 { return x })
	seen := map[float64]bool{}
	for range 6 {
		seen[must(l.Ask(t.Context())).Setting[0]] = true
	}
	if len(seen) < 6 {
		t.Errorf("six pending trials have the values %v", seen)
	}
}

func TestTPESpreadsOverAFront(t *testing.T) {
	box := must(space.New(space.Float("a", 0, 1), space.Float("b", 0, 1), space.Float("c", 0, 1), space.Float("d", 0, 1)))
	task := loop.Task{Space: box, Objectives: []loop.Objective{{Name: "f"}, {Name: "g"}}}
	// The front is the line from (0, 1) to (1, 0), with a hypervolume of 3.5.
	f := func(x []float64) []float64 {
		away := floats.Distance(x[1:], []float64{0.3, 0.6, 0.8}, 1)
		return []float64{x[0] + away, 1 - x[0] + away}
	}
	gap := func(l *loop.Loop) float64 {
		var outcomes [][]float64
		for _, trial := range l.Trials() {
			outcomes = append(outcomes, trial.Outcomes)
		}
		return 3.5 - pareto.Hypervolume(outcomes, []float64{2, 2})
	}
	got, random := meanOver(t, task, NewTPE(), 100, f, gap), meanOver(t, task, nil, 100, f, gap)
	if got > random/2 {
		t.Errorf("the hypervolume gap is %v, and that of random search %v", got, random)
	}
}
