package optimizer

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
)

// sortBestFirst orders trials by these in turn: having a result, a higher
// fidelity, less violation of the constraints (Deb, 2000), and the objectives.
func sortBestFirst(h core.History, trials []int) {
	fidelity := slices.IndexFunc(h.Columns, func(c core.Column) bool { return c.Fidelity })
	// A key holds those three, and then the layer and the crowding of the objectives.
	keys := make(map[int][5]float64, len(trials))
	complete := slices.DeleteFunc(slices.Clone(trials), func(i int) bool { return h.Records[i].Status != core.Complete })
	violations, peers := violationsOf(h, complete), map[[2]float64][]int{}
	for k, i := range complete {
		standing := [2]float64{0, violations[k]}
		if fidelity >= 0 {
			standing[0] = -h.X.Row(i)[fidelity]
		}
		peers[standing] = append(peers[standing], i)
	}
	for standing, group := range peers {
		layers, crowding := layersOf(h, group)
		for k, i := range group {
			keys[i] = [5]float64{-1, standing[0], standing[1], layers[k], crowding[k]}
		}
	}
	slices.SortStableFunc(trials, func(a, b int) int {
		first, second := keys[a], keys[b]
		return slices.Compare(first[:], second[:])
	})
}

// violationsOf adds up by how much each trial breaks the constraints, each as a
// share of its worst violation. One that was not measured counts as the worst.
func violationsOf(h core.History, trials []int) []float64 {
	sums := make([]float64, len(trials))
	for c := range h.Constraints {
		worst := 0.0
		for _, i := range trials {
			if v := h.C[i*h.Constraints+c]; v > worst {
				worst = v
			}
		}
		for k, i := range trials {
			switch v := h.C[i*h.Constraints+c]; {
			case math.IsNaN(v):
				sums[k]++
			case v > 0:
				sums[k] += v / worst
			}
		}
	}
	return sums
}

// layersOf returns each trial's layer of non-dominated sorting, and how crowded
// it is there (Deb et al., 2002). A single objective is its own layer.
func layersOf(h core.History, trials []int) (layers, crowding []float64) {
	layers, crowding = make([]float64, len(trials)), make([]float64, len(trials))
	outcomes := make([][]float64, len(trials))
	for k, i := range trials {
		outcomes[k] = h.Y[i*h.Objectives:][:h.Objectives]
		layers[k] = outcomes[k][0]
	}
	if h.Objectives == 1 {
		return layers, crowding
	}
	members := map[int][]int{}
	for k, rank := range pareto.Ranks(outcomes) {
		// What lies beyond a reference is of no use, however good its other objectives.
		for m, reference := range h.References {
			if outcomes[k][m] > reference {
				rank += len(trials)
				break
			}
		}
		layers[k], members[rank] = float64(rank), append(members[rank], k)
	}
	for _, layer := range members {
		for m := range h.Objectives {
			subtractGaps(crowding, layer, func(k int) float64 { return outcomes[k][m] })
		}
	}
	return layers, crowding
}

// subtractGaps takes from each member's crowding the gap between its neighbours
// in one objective, as a share of the layer's extent. The ends are never crowded.
func subtractGaps(crowding []float64, layer []int, value func(int) float64) {
	slices.SortStableFunc(layer, func(a, b int) int { return cmp.Compare(value(a), value(b)) })
	last := len(layer) - 1
	extent := value(layer[last]) - value(layer[0])
	if extent == 0 {
		return
	}
	crowding[layer[0]], crowding[layer[last]] = math.Inf(-1), math.Inf(-1)
	for k := 1; k < last; k++ {
		crowding[layer[k]] -= (value(layer[k+1]) - value(layer[k-1])) / extent
	}
}
