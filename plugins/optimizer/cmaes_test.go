package optimizer

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// evaluationsTo returns how many evaluations, in batches, bring f below 1e-8 on a box from -5 to 5.
func evaluationsTo(t *testing.T, optimizer core.Optimizer, f func([]float64) float64, batch int, seed core.Seed) int {
	t.Helper()
	box, err := space.New(space.Float("a", -5, 5), space.Float("b", -5, 5), space.Float("c", -5, 5), space.Float("d", -5, 5))
	if err != nil {
		t.Fatal(err)
	}
	l, err := loop.New(loop.Task{Space: box, Seed: seed}, loop.Method{Optimizer: optimizer})
	if err != nil {
		t.Fatal(err)
	}
	const limit = 10_000
	for told := range limit {
		for start := told%batch == 0; start && len(l.Trials()) < told+batch; {
			if _, err := l.Ask(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		value := f(l.Trials()[told].Setting)
		if err := l.Tell(told, value); err != nil {
			t.Fatal(err)
		}
		if value < 1e-8 {
			return told + 1
		}
	}
	return limit
}

func sphere(x []float64) (sum float64) {
	for _, v := range x {
		sum += (v - 1) * (v - 1)
	}
	return sum
}

// skewedEllipsoid has a condition number above a million, along oblique axes.
func skewedEllipsoid(x []float64) (sum float64) {
	partial := 0.0
	for j, v := range x {
		partial += v - 1
		sum += math.Pow(100, float64(j)) * partial * partial
	}
	return sum
}

// The references are medians over 51 seeds of pycma 4 with CMA_active off, from the same start.
func TestCMAESConvergesAsFastAsTheReference(t *testing.T) {
	for name, c := range map[string]struct {
		f         func([]float64) float64
		batch     int
		reference float64
	}{
		"sphere":            {sphere, 1, 523},
		"sphere in batches": {sphere, 8, 523},
		"ellipsoid":         {skewedEllipsoid, 1, 1606},
	} {
		var counts []int
		for seed := range core.Seed(7) {
			counts = append(counts, evaluationsTo(t, CMAES{Sigma: 0.2}, c.f, c.batch, seed))
		}
		if slices.Sort(counts); math.Abs(float64(counts[3])/c.reference-1) > 0.25 {
			t.Errorf("%s: took %v evaluations, want about %v", name, counts, c.reference)
		}
	}
}

func TestCMAESRefusesAnotherState(t *testing.T) {
	c, h := CMAES{Sigma: 0.2}, core.History{Columns: make([]core.Column, 3), Objectives: 1}
	state := must(c.Suggest(t.Context(), h)).State
	for columns, state := range map[int][]byte{2: state, 3: state[:40], 4: state} {
		h.Columns, h.State = make([]core.Column, columns), state
		if _, err := c.Suggest(t.Context(), h); err == nil {
			t.Errorf("%d columns took a state of %d bytes", columns, len(state))
		}
	}
}
