package gp

import (
	"slices"

	"github.com/bolab-project/bolab/core"
)

// chooseRows returns, in order, at most count measured rows of data and then
// the last assumed of its rows. If it must choose, it takes a quarter of count
// from the best rows and the rest at random.
func chooseRows(data core.Data, count, assumed int) []int {
	rows := sequence(len(data.Y) - data.Assumed)
	if len(rows) > count {
		threshold := slices.Sorted(slices.Values(data.Y[:len(rows)]))[count/4]
		// A row's lot never changes, so the choice changes little from one fit to the next.
		lots := make([]core.Seed, len(rows))
		for i := range lots {
			if data.Y[i] >= threshold {
				lots[i] = data.Seed.For("row", i)
			}
		}
		cutoff := slices.Sorted(slices.Values(lots))[count]
		rows = slices.DeleteFunc(rows, func(i int) bool { return lots[i] >= cutoff })
	}
	for i := len(data.Y) - assumed; i < len(data.Y); i++ {
		rows = append(rows, i)
	}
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
