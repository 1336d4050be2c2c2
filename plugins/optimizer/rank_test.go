package optimizer

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
)

func TestSortBestFirst(t *testing.T) {
	nan := math.NaN()
	for name, test := range map[string]struct {
		h    core.History
		want []int
	}{
		"feasibility first": {
			core.History{Objectives: 1, Y: []float64{0, 0, 1, 9, 8, 0}, Constraints: 2, C: []float64{0, 0, nan, 1, -1, 100, 0, -1, -5, 0, 0.5, 0}},
			[]int{4, 3, 5, 2, 1, 0},
		},
		"layers, and the less crowded first": {
			core.History{Objectives: 2, Y: []float64{0, 0, 5, 5, 1, 8, 4, 4, 0, 9, 9, 0}},
			[]int{4, 5, 3, 2, 1, 0},
		},
		"references": {
			core.History{Objectives: 2, Y: []float64{0, 0, 0, 9, 5, 5, 4, 4}, References: []float64{nan, 6}},
			[]int{3, 2, 1, 0},
		},
		"fidelity": {
			core.History{Objectives: 1, Y: []float64{0, 1, 3, 2}, Columns: []core.Column{{Fidelity: true}}, X: core.Points{Dim: 1, Data: []float64{1, 0, 1, 1}}},
			[]int{3, 2, 1, 0},
		},
	} {
		test.h.Records = slices.Repeat([]core.Record{{Status: core.Complete}}, len(test.want))
		test.h.Records[0].Status = core.Failed
		trials := slices.Sorted(slices.Values(test.want))
		if sortBestFirst(test.h, trials); !slices.Equal(trials, test.want) {
			t.Errorf("%s: got %v, want %v", name, trials, test.want)
		}
	}
}

func TestConstraintsLeadToASmallDisc(t *testing.T) {
	// The objective pulls away from the disc, which is 0.8% of the square.
	f := func(x []float64) []float64 { return []float64{x[0] + x[1], math.Hypot(x[0]-0.8, x[1]-0.7) - 0.05} }
	optimum, task := 1.5-0.05*math.Sqrt2, loop.Task{Space: square(), Constraints: []string{"disc"}}
	for name, optimizer := range map[string]core.Optimizer{"cmaes": CMAES{Sigma: 0.2}, "tpe": NewTPE()} {
		if regret := meanOver(t, task, optimizer, 150, f, bestValue) - optimum; regret > 0.015 {
			t.Errorf("%s: the regret is %v", name, regret)
		}
	}
}
