package significance

import (
	"cmp"
	"slices"
)

// Ranks returns each value's place from 1 upwards, with equal values sharing
// the mean of theirs. ties is the sum of t³ − t over the groups of t equal values.
func Ranks(values []float64) (ranks []float64, ties float64) {
	order := ascending(values)
	ranks = make([]float64, len(values))
	for first, end := 0, 0; first < len(order); first = end {
		for end = first + 1; end < len(order) && values[order[end]] == values[order[first]]; {
			end++
		}
		for _, i := range order[first:end] {
			ranks[i] = float64(first+1+end) / 2
		}
		t := float64(end - first)
		ties += t*t*t - t
	}
	return ranks, ties
}

// ascending returns the indices of values, from that of the lowest.
func ascending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, k int) int { return cmp.Compare(values[i], values[k]) })
	return order
}
