package gp

import (
	"slices"

	"github.com/bolab-project/bolab/core"
)

// chooseRows returns, in order, at most count measured rows of data and then
// the last assumed of its rows. If it must choose, it takes half of count from
// the rarest outcomes and the rest at random. A random sample alone would miss
// narrow wells, or all but the cluster around the best, whichever is in the minority.
func chooseRows(data core.Data, count, assumed int) []int {
	rows := sequence(len(data.Y) - data.Assumed)
	if len(rows) > count {
		// A row's lot never changes, so the choice changes little from one fit to the next.
		lots := make([]core.Seed, len(rows))
		for i := range lots {
			lots[i] = data.Seed.For("row", i)
		}
		for _, i := range rarestFirst(data.Y[:len(rows)])[:count/2] {
			lots[i] = 0
		}
		cutoff := slices.Sorted(slices.Values(lots))[count]
		rows = slices.DeleteFunc(rows, func(i int) bool { return lots[i] >= cutoff })
	}
	for i := len(data.Y) - assumed; i < len(data.Y); i++ {
		rows = append(rows, i)
	}
	return rows
}

// rarestFirst orders the rows by how far apart the outcomes lie that rank next to theirs.
func rarestFirst(y []float64) []int {
	const neighbours = 8
	rows, closeness := sequence(len(y)), make([]float64, len(y))
	sortBy(rows, y)
	for rank, i := range rows {
		closeness[i] = y[rows[max(rank-neighbours, 0)]] - y[rows[min(rank+neighbours, len(y)-1)]]
	}
	sortBy(rows, closeness)
	return rows
}

// subset returns the given rows of data, of which the assumed ones must be last.
func subset(data core.Data, rows []int) core.Data {
	pick := func(values []float64) (picked []float64) {
		for _, i := range rows {
			if values != nil {
				picked = append(picked, values[i])
			}
		}
		return picked
	}
	measured := len(data.Y) - data.Assumed
	first, _ := slices.BinarySearch(rows, measured)
	data.X, data.Y, data.Noise, data.Assumed = data.X.Select(rows), pick(data.Y), pick(data.Noise), len(rows)-first
	return data
}

// sequence returns the numbers from 0 to n−1.
func sequence(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func samePoints(a, b core.Points) bool {
	return slices.Equal(a.Data, b.Data) && slices.Equal(a.Inactive, b.Inactive)
}
