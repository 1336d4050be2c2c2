package randomforest

import "github.com/bolab-project/bolab/core"

// features holds points as trees see them: column by column, and with an
// inactive value as one more level of a choice, or as a number below the range.
type features [][]float64

const inactiveNumber = -1

func newFeatures(columns []core.Column, points core.Points) features {
	n := points.Len()
	x, storage := make(features, len(columns)), make([]float64, n*len(columns))
	for j, column := range columns {
		inactive := float64(inactiveNumber)
		if column.Kind == core.Choice {
			inactive = float64(column.Levels)
		}
		x[j] = storage[j*n:][:n:n]
		for i := range n {
			x[j][i] = points.Data[i*points.Dim+j]
			if points.IsInactive(i, j) {
				x[j][i] = inactive
			}
		}
	}
	return x
}

// sample is what trees are grown on.
type sample struct {
	columns []core.Column
	x       features
	y       []float64
}

// allRows fills rows with 0, 1, 2 and so on.
func allRows(rows []int32) []int32 {
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// one returns 1 if b holds and 0 if not. It compiles without a branch, which
// a processor could not predict in the loops that divide rows.
func one(b bool) int {
	if b {
		return 1
	}
	return 0
}
