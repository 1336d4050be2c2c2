package optimizer

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// Grid is a full factorial design. It plans the largest grid that fits the
// budget, reaches it through coarser ones that lie within it, and then goes on
// to ever finer ones.
type Grid struct {
	Points int `option:"points" min:"0" max:"100000" doc:"values of each numeric parameter; 0 means as many as fit the budget"`
}

// gridState is what one proposal hands to the next. Its lists hold a number of values per column.
type gridState struct {
	// Plan is the grid that fits the budget, Now the one being visited, and Done the one before.
	Plan, Now, Done []int
	// Next is the index of the next point in Now.
	Next int
}

// Traits implements the optional method that [core.TraitsOf] looks for. A grid ignores all results alike.
func (Grid) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Constraints, core.Objectives}}
}

// Suggest implements [core.Optimizer].
func (g Grid) Suggest(ctx context.Context, h core.History) (core.Proposal, error) {
	state := gridState{Plan: g.plan(h), Now: coarsest(h.Columns, 2), Done: make([]int, len(h.Columns))}
	for j, planned := range state.Plan {
		state.Now[j] = min(state.Now[j], planned)
	}
	if err := restore(h, &state); err != nil {
		return core.Proposal{}, err
	}
	if !state.fits(h.Columns) {
		return core.Proposal{}, errors.New("the stored state is that of other parameters")
	}
	tried := newTried(h)
	point := state.advance(h, tried)
	for point == nil && ctx.Err() == nil && state.refine(h) {
		point = state.advance(h, tried)
	}
	if point == nil {
		// Nothing is new. Going round again replicates evenly, where repeats are allowed.
		factorial := state.factorial(h)
		point = factorial.point(factorial.ranks(len(h.Records)))
	}
	saved, err := json.Marshal(state)
	return core.Proposal{Point: point, State: saved}, errors.Join(err, ctx.Err())
}

func (s *gridState) fits(columns []core.Column) bool {
	fits := len(s.Plan) == len(columns) && len(s.Now) == len(columns) && len(s.Done) == len(columns)
	for j, column := range columns {
		fits = fits && min(s.Plan[j], s.Now[j]) >= 1 && s.Now[j] <= mostValues(column)
	}
	return fits
}

// mostValues returns how many values a column can take on a grid.
func mostValues(column core.Column) int {
	switch {
	case column.Fidelity:
		return 1
	case column.Levels == 0:
		return math.MaxInt
	}
	return column.Levels
}

// coarsest returns the grid with every value of each choice, and up to count of the other columns.
func coarsest(columns []core.Column, count int) []int {
	counts := make([]int, len(columns))
	for j, column := range columns {
		if counts[j] = mostValues(column); column.Kind != core.Choice {
			counts[j] = min(counts[j], count)
		}
	}
	return counts
}

// plan gives the columns one more value each in turn, while the grid fits the budget.
func (g Grid) plan(h core.History) []int {
	if g.Points > 0 {
		return coarsest(h.Columns, g.Points)
	}
	counts := coarsest(h.Columns, 2)
	for size, grew := sizeOf(counts), true; grew; {
		grew = false
		for j, count := range counts {
			if count < mostValues(h.Columns[j]) && size/count <= h.Budget/(count+1) {
				counts[j], size, grew = count+1, size/count*(count+1), true
			}
		}
	}
	return counts
}

// sizeOf returns the number of points in a grid, or more than any run has.
func sizeOf(counts []int) int {
	size := 1.0
	for _, count := range counts {
		size *= float64(count)
	}
	return int(min(size, 1<<50))
}

// advance returns the present grid's next new point, or nil if it has no more.
func (s *gridState) advance(h core.History, tried tried) []float64 {
	factorial, size := s.factorial(h), sizeOf(s.Now)
	// Under conditions, a vast grid may hold few distinct settings. As its order
	// is shuffled, this many old ones in a row mean that no new one is left.
	for patience := 30 * (len(h.Records) + 30); s.Next < size && patience > 0; patience-- {
		ranks := factorial.ranks(s.Next)
		s.Next++
		if point := factorial.point(ranks); !isWithin(ranks, s.Done) && !tried.has(point) {
			return point
		}
	}
	return nil
}

func isWithin(ranks, counts []int) bool {
	for j, rank := range ranks {
		if rank >= counts[j] {
			return false
		}
	}
	return true
}

// refine moves on to a finer grid, and reports whether there is one. Up to the
// plan it doubles the values, and from there it cuts each of their cells in three.
func (s *gridState) refine(h core.History) bool {
	finer, planned := slices.Clone(s.Now), true
	for j, count := range s.Now {
		if count < s.Plan[j] {
			finer[j], planned = min(2*count, s.Plan[j]), false
		}
	}
	for j, count := range s.Now {
		// A column with more values than there are trials is one that is never active.
		if planned && count <= len(h.Records) {
			finer[j] = min(3*count, mostValues(h.Columns[j]))
		}
	}
	if slices.Equal(finer, s.Now) {
		return false
	}
	s.Now, s.Done, s.Next = finer, s.Now, 0
	return true
}

// factorial is a grid with its points in a shuffled order.
type factorial struct {
	values [][]float64
	// lead is a column with the most values.
	lead int
	seed core.Seed
}

func (s *gridState) factorial(h core.History) factorial {
	f := factorial{lead: slices.Index(s.Now, slices.Max(s.Now)), seed: h.Seed}
	for j, column := range h.Columns {
		f.values = append(f.values, coarseToFine(column, s.Plan[j], s.Now[j]))
	}
	return f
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
func (f factorial) ranks(index int) []int {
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

func (f factorial) point(ranks []int) []float64 {
	point := make([]float64, len(ranks))
	for j, rank := range ranks {
		point[j] = f.values[j][rank]
	}
	return point
}
