package optimizer

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// factorial is a grid with its points in a shuffled order.
type factorial struct {
	columns []core.Column
	// planned holds per column the number of values on the planned grid.
	planned []int
	values  [][]float64
	// lead is a column with the most values.
	lead int
	seed core.Seed
}

// lay makes f the grid that is being visited. It keeps the values of a column that is as before.
func (f *factorial) lay(h core.History, s *gridState) {
	if !slices.Equal(f.columns, h.Columns) || !slices.Equal(f.planned, s.Plan) {
		*f = factorial{columns: h.Columns, planned: s.Plan, values: make([][]float64, len(h.Columns))}
	}
	f.lead, f.seed = slices.Index(s.Now, slices.Max(s.Now)), h.Seed
	for j, column := range h.Columns {
		if len(f.values[j]) != s.Now[j] {
			f.values[j] = coarseToFine(column, s.Plan[j], s.Now[j])
		}
	}
}

// coarseToFine returns count values of a column: the middles of so many equal
// cells, and then those of their thirds, in an order whose every beginning is spread out.
func coarseToFine(column core.Column, cells, count int) (values []float64) {
	for seen := map[float64]bool{}; len(values) < count; cells *= 3 {
		for r := uint32(0); r < 1<<bits.Len(uint(cells)) && len(values) < count; r++ {
			// The van der Corput sequence, turned so that it starts with ¼ and ¾.
			u := float64(bits.Reverse32(r)+1<<30) / (1 << 32)
			if v := valueAt(column, (math.Floor(u*float64(cells))+0.5)/float64(cells)); !seen[v] {
				seen[v], values = true, append(values, v)
			}
		}
	}
	return values
}

// ranks says which value of each column the point with an index takes. They are
// the index's digits, each shifted by an amount that the earlier ones decide, so
// that no two points are equal. While the first digit runs, every column takes all its values.
func (f *factorial) ranks(index int) []int {
	ranks, shift := make([]int, len(f.values)), f.seed
	first := index % len(f.values[f.lead])
	index /= len(f.values[f.lead])
	for j, values := range f.values {
		if j == f.lead {
			ranks[j] = first
			continue
		}
		digit := index % len(values)
		ranks[j] = (digit + first + int(shift.For("shift", j)>>34)) % len(values)
		index, shift = index/len(values), shift.For("digit", digit)
	}
	return ranks
}

func (f *factorial) point(ranks []int) []float64 {
	point := make([]float64, len(ranks))
	for j, rank := range ranks {
		point[j] = f.values[j][rank]
	}
	return point
}
