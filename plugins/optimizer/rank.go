package optimizer

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/indexed"
)

// sortBestFirst orders trials by these in turn: having a result, a higher
// fidelity, less violation of the constraints (Deb, 2000), and the objectives.
func sortBestFirst(h core.History, trials []int) {
	fidelity := slices.IndexFunc(h.Columns, func(c core.Column) bool { return c.Fidelity })
	complete := slices.DeleteFunc(slices.Clone(trials), func(i int) bool { return h.Records[i].Status != core.Complete })
	others := slices.DeleteFunc(slices.Clone(trials), func(i int) bool { return h.Records[i].Status == core.Complete })
	violations, standings := violationsOf(h, complete), make([][2]float64, len(complete))
	for k, i := range complete {
		if standings[k][1] = violations[k]; fidelity >= 0 {
			standings[k][0] = -h.X.Row(i)[fidelity]
		}
	}
	sorted := trials[:0]
	for order := orderOf(standings); len(order) > 0; {
		count := 1
		for count < len(order) && standings[order[count]] == standings[order[0]] {
			count++
		}
		peers := indexed.Pick(complete, order[:count])
		sorted, order = append(sorted, indexed.Pick(peers, orderOf(meritsOf(h, peers)))...), order[count:]
	}
	copy(trials[len(sorted):], others)
}

// orderOf returns the indices of pairs from the lowest to the highest, and of equal ones the earliest first.
func orderOf(pairs [][2]float64) []int {
	order := make([]int, len(pairs))
	for k := range order {
		order[k] = k
	}
	slices.SortFunc(order, func(a, b int) int {
		for k, v := range &pairs[a] {
			if c := cmp.Compare(v, pairs[b][k]); c != 0 {
				return c
			}
		}
		return a - b
	})
	return order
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

// meritsOf returns each trial's layer of non-dominated sorting, and how crowded
// it is there (Deb et al., 2002). A single objective is its own layer.
func meritsOf(h core.History, trials []int) [][2]float64 {
	merits := make([][2]float64, len(trials))
	if h.Objectives == 1 {
		for k, i := range trials {
			merits[k][0] = h.Y[i]
		}
		return merits
	}
	outcomes, crowding := make([][]float64, len(trials)), make([]float64, len(trials))
	for k, i := range trials {
		outcomes[k] = h.Y[i*h.Objectives:][:h.Objectives]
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
		merits[k][0], members[rank] = float64(rank), append(members[rank], k)
	}
	for _, layer := range members {
		for m := range h.Objectives {
			subtractGaps(crowding, layer, func(k int) float64 { return outcomes[k][m] })
		}
	}
	for k, c := range crowding {
		merits[k][1] = c
	}
	return merits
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
