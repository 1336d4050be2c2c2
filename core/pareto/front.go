package pareto

import (
	"math"
	"slices"
)

// Dominates reports whether a is nowhere worse than b, and somewhere better.
func Dominates(a, b []float64) bool {
	better := false
	for j, v := range a {
		if v > b[j] {
			return false
		}
		better = better || v < b[j]
	}
	return better
}

// Front returns the indices, ascending, of the points that no other dominates. Equal points all stay.
func Front(points [][]float64) []int {
	var front []int
	all := newTree(points, indices(len(points)))
	for i, p := range points {
		if !all.dominates(p) {
			front = append(front, i)
		}
	}
	return front
}

// Ranks returns each point's layer: 0 on the front, 1 on the front of the rest, and so on.
func Ranks(points [][]float64) []int {
	// In this order a point comes after all that dominate it.
	order := indices(len(points))
	slices.SortFunc(order, func(a, b int) int { return slices.Compare(points[a], points[b]) })
	ranks, all := make([]int, len(points)), newTree(points, indices(len(points)))
	for _, i := range order {
		ranks[i] = all.rank(points[i], ranks, 0)
		all.noteRank(points[i], ranks[i])
	}
	return ranks
}

// Reference returns a reference point for the hypervolume of finite points, or
// nil if there are none. In each objective it lies halfway from the front's
// worst value to the worst of all, but beyond the front by at least a tenth of
// the front's extent and at most all of it. A reference that hugged the front
// would confine a search to the part of it that was found first.
func Reference(points [][]float64) []float64 {
	if len(points) == 0 {
		return nil
	}
	ideal, nadir := corners(points, Front(points))
	_, worst := corners(points, indices(len(points)))
	for j, v := range nadir {
		extent, halfway := v-ideal[j], (worst[j]-v)/2
		// The later margins serve a front that has no extent.
		for _, margin := range []float64{min(max(halfway, extent/10), extent), halfway, math.Abs(v) / 10, 1} {
			if nadir[j] = v + margin; nadir[j] > v {
				break
			}
		}
	}
	return nadir
}

// corners returns the lowest and highest value of each objective over some of the points.
func corners(points [][]float64, rows []int) (low, high []float64) {
	low, high = slices.Clone(points[rows[0]]), slices.Clone(points[rows[0]])
	for _, i := range rows {
		for j, v := range points[i] {
			low[j], high[j] = min(low[j], v), max(high[j], v)
		}
	}
	return low, high
}

func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
