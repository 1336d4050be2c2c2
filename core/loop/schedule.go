package loop

import (
	"context"
	"errors"
	"math"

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
			next, err = s.catchUp(ctx, f.high)
		}
	} else if errors.Is(err, ErrExhausted) {
		next, err = s.catchUp(ctx, next.effort)
	}
	if err != nil {
		return nil, err
	}
	if next.from >= 0 {
		setting = s.trials[next.from].Setting
	} else if isFree {
		next.effort = s.effortAgain(setting, next.effort)
	}
	return s.withEffort(setting, next.effort), nil
}

// nextMove returns a promotion or a start that fits in the budget. When little
// of that is left, it takes the best setting to full fidelity while it still can.
func (s *step) nextMove(ctx context.Context) (move, error) {
	room, high := s.room(), s.fidelity.high
	if s.isReserved() {
		return move{-1, s.startingEffort(room)}, nil // a promotion would take that trial's turn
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
	if s.usesModel() {
		last.from, err = s.recommend(ctx)
	}
	if err == nil && last.from >= 0 && s.price(last) > room && s.isBelowFullFidelity(s.best) {
		last.from = s.best // it has gone furthest, so it is the cheapest way to end with a result that counts
	}
	if err == nil && last.from >= 0 && s.price(last) > left && s.price(last) <= room && s.isBelowFullFidelity(last.from) && s.mayGoOn(last.from) {
		return last, nil
	}
	return next, err
}

// room returns the fidelity that the rest of the budget pays for.
func (l *Loop) room() float64 {
	if l.task.CostBudget > 0 {
		return (l.task.CostBudget - l.Spent()) / l.costPerEffort()
	}
	return math.Inf(1)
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
	if moved := s.fidelity.with(setting, effort); s.within.Allows(moved) {
		return moved
	}
	return s.fidelity.with(setting, s.fidelity.high)
}

// startingEffort returns the fidelity at which the next new setting starts: at most room, if any rung is.
func (s *step) startingEffort(room float64) float64 {
	ladder := s.fidelity.ladder
	return ladder.rungs[min(ladder.start(), ladder.rung(room))]
}

// effortAgain returns the fidelity for a setting that was chosen to start at the given one. Under noise
// it may have been tried before, and then goes a rung further if that fits, or it would never leave the low ones.
func (s *step) effortAgain(setting space.Setting, effort float64) float64 {
	ladder := s.fidelity.ladder
	if furthest := s.furthest(s.fidelity.families[s.key(setting)]); furthest >= 0 {
		if next := ladder.rungs[min(ladder.rung(s.effort(furthest))+1, len(ladder.rungs)-1)]; next <= s.room() {
			return next
		}
	}
	return effort
}
