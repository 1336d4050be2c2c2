package optimizer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// Grid is a full factorial design. It plans the largest grid that fits the
// budget, reaches it through coarser ones that lie within it, and then goes on
// to ever finer ones.
type Grid struct {
	Points int `option:"points" min:"0" max:"100000" doc:"values of each numeric parameter; 0 means as many as fit the budget"`

	// These are caches.
	tried     tried
	factorial factorial
}

// gridState is what one proposal hands to the next. Its lists hold a number of values per column.
type gridState struct {
	// Plan is the grid that fits the budget, Now the one being visited, and Done the one before.
	Plan, Now, Done []int
	// Next is the index of the next point in Now.
	Next int
}

// Traits implements the optional method that [core.TraitsOf] looks for. A grid ignores all results alike.
func (*Grid) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Constraints, core.Objectives}}
}

// Suggest implements [core.Optimizer].
func (g *Grid) Suggest(ctx context.Context, h core.History) (core.Proposal, error) {
	var state gridState
	if len(h.State) == 0 {
		state = g.start(h)
	} else if err := json.Unmarshal(h.State, &state); err != nil {
		return core.Proposal{}, fmt.Errorf("the stored state is damaged: %w", err)
	}
	if !state.fits(h.Columns) {
		return core.Proposal{}, errors.New("the stored state is that of other parameters")
	}
	g.tried.follow(h)
	point := g.advance(h, &state)
	for point == nil && ctx.Err() == nil && state.refine(h) {
		point = g.advance(h, &state)
	}
	if point == nil {
		// Nothing is new. Going round again replicates evenly, where repeats are allowed.
		point = g.factorial.point(g.factorial.ranks(len(h.Records)))
	}
	saved, err := json.Marshal(state)
	return core.Proposal{Point: point, State: saved}, errors.Join(err, ctx.Err())
}

func (g *Grid) start(h core.History) gridState {
	state := gridState{Plan: g.plan(h), Now: coarsest(h.Columns, 2), Done: make([]int, len(h.Columns))}
	for j, planned := range state.Plan {
		state.Now[j] = min(state.Now[j], planned)
	}
	return state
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
func (g *Grid) plan(h core.History) []int {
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
func (g *Grid) advance(h core.History, s *gridState) []float64 {
	g.factorial.lay(h, s)
	size := sizeOf(s.Now)
	// Under conditions, a vast grid may hold few distinct settings. As its order
	// is shuffled, this many old ones in a row mean that no new one is left.
	for patience := 30 * (len(h.Records) + 30); s.Next < size && patience > 0; patience-- {
		ranks := g.factorial.ranks(s.Next)
		s.Next++
		if point := g.factorial.point(ranks); !isWithin(ranks, s.Done) && !g.tried.has(point) {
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
