// Package indexed chooses among the elements of a slice by their indices.
package indexed

import (
	"cmp"
	"slices"
)

// Pick returns the values at the given indices, in that order.
func Pick[T any](values []T, indices []int) []T {
	picked := make([]T, len(indices))
	for k, i := range indices {
		picked[k] = values[i]
	}
	return picked
}

// Lowest returns the indices of the count lowest values, the lowest first, and of equal ones the earliest.
func Lowest[T cmp.Ordered](values []T, count int) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(values[a], values[b]), a-b) })
	return order[:min(count, len(order))]
}
