package loop

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
)

// move is a trial that a schedule wants: the setting of an earlier one, or a new one if from is -1, at a fidelity.
type move struct {
	from   int
	effort float64
}

// schedule promotes a setting to a higher fidelity if one has earned it, and otherwise
// gives a fidelity to the new setting that suggest finds. Without a schedule it is suggest.
func (s *step) schedule(ctx context.Context, suggest func(context.Context) (space.Setting, error)) (setting space.Setting, err error) {
	f, asked := s.fidelity, s.within
	if f == nil || !f.isScheduled() && !s.isStarting() {
		return suggest(ctx)
	}
	if s.within, err = f.atTop(asked); err != nil {
		return nil, err
	}
	// Unless the user has fixed it this is the lowest fidelity, at which an optimizer with no schedule gets its starting points.
	next, isFree := move{-1, asked.Decode(make([]float64, asked.Dim()))[f.column]}, !asked.IsFixed(f.column) && f.isScheduled()
	if isFree {
		if next, err = s.nextMove(ctx); err != nil {
			return nil, err
		}
	}
	if next.from < 0 {
		setting, err = suggest(ctx)
	}
	if errors.Is(err, ErrExhausted) && isFree {
		if next, err = s.promotion(ctx, 1, math.Inf(1)); err == nil && next.from < 0 {
			err = ErrExhausted
		}
	}
	if err != nil {
		return nil, err
	}
	if next.from >= 0 {
		setting = s.trials[next.from].Setting
	}
	return s.withEffort(setting, next.effort), nil
}

// nextMove returns a promotion or a start that fits in the budget. When little
// of that is left, it takes the best setting to full fidelity while it still can.
func (s *step) nextMove(ctx context.Context) (move, error) {
	room, high := math.Inf(1), s.fidelity.high
	if s.task.CostBudget > 0 {
		room = (s.task.CostBudget - s.Spent()) / s.costPerEffort()
	}
	if s.suggested < s.task.Initial {
		return move{-1, s.startingEffort(room)}, nil // a promotion would take a shared starting point's turn
	}
	next, err := s.promotion(ctx, 1/s.fidelity.ladder.eta, room)
	if err != nil {
		return next, err
	}
	if next.from < 0 {
		next.effort = s.startingEffort(room)
	}
	left := room - s.price(next)
	if s.suggested == s.task.Budget-1 {
		left = 0
	}
	if left >= high {
		return next, nil
	}
	last := move{s.best, high}
	if !s.blind && s.canModel() {
		last.from, err = s.recommend(ctx)
	}
	if err == nil && last.from >= 0 && s.price(last) > left && s.price(last) <= room && s.isBelowFullFidelity(last.from) && s.mayGoOn(last.from) {
		return last, nil
	}
	return next, err
}

// price returns the fidelity that a move adds.
func (l *Loop) price(m move) float64 {
	if m.from >= 0 && l.trials[m.from].Suggested {
		return m.effort - l.effort(m.from)
	}
	return m.effort
}

// withEffort returns a setting at the given fidelity, or at the highest if a constraint forbids that.
func (s *step) withEffort(setting space.Setting, effort float64) space.Setting {
	if changed, err := s.within.Complete(s.fidelity.with(setting, effort)); err == nil && s.within.Allows(changed) {
		return changed
	}
	return s.fidelity.with(setting, s.fidelity.high)
}

// startingEffort returns the fidelity at which the next new setting starts: at most room, if any rung is.
func (s *step) startingEffort(room float64) float64 {
	ladder := s.fidelity.ladder
	started := make([]int, len(ladder.rungs))
	for _, family := range s.fidelity.families {
		if len(family) > 0 && s.trials[family[0]].Suggested {
			started[ladder.rung(s.effort(family[0]))]++
		}
	}
	return ladder.rungs[min(ladder.start(started), ladder.rung(room))]
}

// promotion returns the move of a setting in the best share of its rung to the next, at a price of at most room.
// It prefers high rungs. No more than that share of a rung goes on, or changes in the order would lift ever more.
func (s *step) promotion(ctx context.Context, share, room float64) (move, error) {
	ladder := s.fidelity.ladder
	rungs, promoted := make([][]int, len(ladder.rungs)), make([]int, len(ladder.rungs))
	for _, i := range s.indices(core.Complete) {
		r := ladder.rung(s.effort(i))
		if rungs[r] = append(rungs[r], i); s.hasGoneOn(i) {
			promoted[r]++
		}
	}
	for r := len(rungs) - 2; r >= 0; r-- {
		places := int(share*float64(len(rungs[r])) + 1e-9)
		if promoted[r] >= places {
			continue
		}
		order, err := s.order(ctx, rungs[r])
		if err != nil {
			return move{from: -1}, err
		}
		for _, i := range order[:places] {
			if next := (move{i, ladder.rungs[r+1]}); s.price(next) <= room && s.mayGoOn(i) {
				return next, nil
			}
		}
	}
	return move{from: -1}, nil
}

// hasGoneOn reports whether a trial's setting has been tried at a higher fidelity, or again at the same.
func (l *Loop) hasGoneOn(index int) bool {
	return slices.ContainsFunc(l.family(index), func(i int) bool { return cmp.Or(cmp.Compare(l.effort(i), l.effort(index)), i-index) > 0 })
}

// mayGoOn reports whether a trial is the furthest that its setting has gone, and that may be suggested.
func (s *step) mayGoOn(index int) bool {
	if s.hasGoneOn(index) {
		return false
	}
	setting := s.fidelity.with(s.trials[index].Setting, s.fidelity.high)
	if candidates := s.within.Candidates(); candidates != nil {
		return slices.Contains(s.listed().keys, setting.Key())
	}
	nearest := s.within.Decode(s.within.Encode(setting).Data)
	for j, v := range setting {
		if !math.IsNaN(v) && v != nearest[j] && (!s.within.IsContinuous(j) || !s.within.Contains(j, v)) {
			return false
		}
	}
	return s.within.Allows(setting)
}

// order sorts trials from the most promising to the least: by how far they break the
// constraints, and then by what is predicted at full fidelity or, without a model, by what was measured.
func (s *step) order(ctx context.Context, trials []int) ([]int, error) {
	merits := make([][]float64, len(trials))
	for row, i := range trials {
		merits[row] = slices.Clone(s.losses(i))
	}
	if !s.blind && s.canModel() {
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
	rows := lowest(make([]float64, len(trials)), len(trials))
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(s.violation(trials[a]), s.violation(trials[b])), ranks[a]-ranks[b])
	})
	return pick(trials, rows), nil
}
