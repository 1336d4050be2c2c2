package loop

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/indexed"
)

// promotion returns the move of a setting in the best share of its rung to the next, at a price of at most room.
// It prefers high rungs. No more than that share of a rung goes on, or changes in the order would lift ever more.
func (s *step) promotion(ctx context.Context, share, room float64) (move, error) {
	ladder := s.fidelity.ladder
	for r := len(ladder.rungs) - 2; r >= 0; r-- {
		rung := &ladder.standings[r]
		places := int(share*float64(len(rung.results)) + 1e-9)
		if promoted := len(rung.results) - len(rung.waiting); promoted >= places {
			continue
		}
		effort := ladder.rungs[r+1]
		isAble := func(i int) bool { return s.price(move{i, effort}) <= room && s.mayGoOn(i) }
		if s.history.Objectives > 1 && !s.usesModel() {
			// Too few have gone on to fill the places, so the best of the rest has one.
			if i := s.foremost(rung); isAble(i) {
				return move{i, effort}, nil
			}
		}
		leaders, err := s.leaders(ctx, rung, places)
		if err != nil {
			return move{from: -1}, err
		}
		if k := slices.IndexFunc(leaders, isAble); k >= 0 {
			return move{leaders[k], effort}, nil
		}
	}
	return move{from: -1}, nil
}

// catchUp returns the move to a fidelity of the best setting that has stopped short of it, or ErrExhausted.
func (s *step) catchUp(ctx context.Context, effort float64) (move, error) {
	behind := slices.DeleteFunc(s.indices(core.Complete), func(i int) bool { return s.effort(i) >= effort || !s.mayGoOn(i) })
	if len(behind) == 0 {
		return move{}, ErrExhausted
	}
	order, err := s.order(ctx, behind)
	if err != nil {
		return move{}, err
	}
	return move{order[0], effort}, nil
}

// leaders returns the trials in the first places of a rung, the best first. It may leave out those that have gone on.
func (s *step) leaders(ctx context.Context, rung *standing, places int) ([]int, error) {
	if s.history.Objectives == 1 && !s.usesModel() {
		// The standing is in this order already.
		count, isWaiting := slices.BinarySearchFunc(rung.waiting, rung.results[places-1], s.compareResults)
		if isWaiting {
			count++
		}
		return rung.waiting[:count], nil
	}
	order, err := s.order(ctx, slices.Sorted(slices.Values(rung.results)))
	if err != nil {
		return nil, err
	}
	return order[:places], nil
}

func (s *step) usesModel() bool { return !s.blind && s.canModel() }

// mayGoOn reports whether a trial is the furthest that its setting has gone, and that may be suggested.
func (s *step) mayGoOn(index int) bool {
	if s.furthest(s.family(index)) != index {
		return false
	}
	return s.maySuggest(s.fidelity.with(s.trials[index].Setting, s.fidelity.high))
}

// maySuggest reports whether a setting is exactly one of those among which the step chooses.
func (s *step) maySuggest(setting space.Setting) bool {
	if candidates := s.within.Candidates(); candidates != nil {
		return len(s.listed().rows[setting.Key()]) > 0
	}
	nearest := s.within.Decode(s.within.Encode(setting).Data)
	for j, v := range setting {
		if !math.IsNaN(v) && v != nearest[j] && (!s.within.IsContinuous(j) || !s.within.Contains(j, v)) {
			return false
		}
	}
	return s.within.Allows(setting)
}

// merits returns a copy of a trial's losses, and under constraints whether it breaks any, so that it then dominates no feasible result.
func (l *Loop) merits(index int) []float64 {
	merits := slices.Clone(l.losses(index))
	if l.history.Constraints > 0 {
		merits = append(merits, math.Ceil(min(l.violation(index), 1)))
	}
	return merits
}

// order sorts trials from the most promising to the least: by how far they break the
// constraints, and then by what is predicted at full fidelity or, without a model, by what was measured.
func (s *step) order(ctx context.Context, trials []int) ([]int, error) {
	merits := make([][]float64, len(trials))
	for row, i := range trials {
		merits[row] = s.merits(i)
	}
	if s.usesModel() {
		m, err := s.fitAll(ctx)
		if err != nil {
			return nil, err
		}
		for k, objective := range m.objectives {
			prediction, err := s.prospects(ctx, objective, trials)
			if err != nil {
				return nil, err
			}
			for row, mean := range prediction.Mean {
				merits[row][k] = mean
			}
		}
	}
	ranks := pareto.Ranks(merits)
	rows := indexed.Lowest(make([]float64, len(trials)), len(trials))
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.violation(trials[a]), s.violation(trials[b])), ranks[a]-ranks[b])
	})
	return indexed.Pick(trials, rows), nil
}
