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

// schedule promotes a setting to a higher fidelity if one has earned it, and otherwise
// gives a fidelity to the new setting that suggest finds. Without a schedule it is suggest.
func (s *step) schedule(ctx context.Context, suggest func(context.Context) (space.Setting, error)) (space.Setting, error) {
	f, asked := s.fidelity, s.within
	if !f.isScheduled() {
		return suggest(ctx)
	}
	var err error
	if s.within, err = f.atTop(asked); err != nil {
		return nil, err
	}
	effort, promotes := s.startingEffort(), !asked.IsFixed(f.column) && len(f.ladder.rungs) > 1
	if asked.IsFixed(f.column) {
		effort = asked.Decode(make([]float64, asked.Dim()))[f.column]
	}
	if promotes {
		if setting, err := s.promote(ctx, 1/f.ladder.eta); setting != nil || err != nil {
			return setting, err
		}
	}
	setting, err := suggest(ctx)
	if errors.Is(err, ErrExhausted) && promotes {
		if setting, err := s.promote(ctx, 1); setting != nil || err != nil {
			return setting, err
		}
	}
	if err != nil {
		return nil, err
	}
	return s.withEffort(setting, effort), nil
}

// withEffort returns a setting at the given fidelity, or at the highest if a constraint forbids that.
func (s *step) withEffort(setting space.Setting, effort float64) space.Setting {
	if changed, err := s.within.Complete(s.fidelity.with(setting, effort)); err == nil && s.within.Allows(changed) {
		return changed
	}
	return s.fidelity.with(setting, s.fidelity.high)
}

// startingEffort returns the fidelity at which the next new setting starts.
func (s *step) startingEffort() float64 {
	ladder := s.fidelity.ladder
	started := make([]int, len(ladder.rungs))
	for _, family := range s.fidelity.families {
		if len(family) > 0 && s.trials[family[0]].Suggested {
			started[ladder.rung(s.effort(family[0]))]++
		}
	}
	return ladder.rungs[ladder.start(started)]
}

// promote returns a setting that is in the best share of its rung and has gone no
// further, at the next rung's fidelity. It prefers high rungs, and returns nil if there is none.
func (s *step) promote(ctx context.Context, share float64) (space.Setting, error) {
	ladder := s.fidelity.ladder
	if s.isLastChance() {
		best := s.best
		if !s.blind && s.canModel() {
			var err error
			if best, err = s.recommend(ctx); err != nil {
				return nil, err
			}
		}
		if best >= 0 && s.isBelowFullFidelity(best) && s.mayGoOn(best) {
			return s.withEffort(s.trials[best].Setting, s.fidelity.high), nil
		}
	}
	rungs := make([][]int, len(ladder.rungs))
	for _, i := range s.indices(core.Complete) {
		r := ladder.rung(s.effort(i))
		rungs[r] = append(rungs[r], i)
	}
	for r := len(rungs) - 2; r >= 0; r-- {
		places := int(share*float64(len(rungs[r])) + 1e-9)
		if r < len(rungs)-1 && T_STRICT {
			gone := 0
			for _, i := range rungs[r] {
				if fam := s.family(i); fam[len(fam)-1] != i {
					gone++
				}
			}
			if gone >= places {
				continue
			}
		}
		if places == 0 {
			continue
		}
		order, err := s.order(ctx, rungs[r])
		if err != nil {
			return nil, err
		}
		if at := slices.IndexFunc(order[:places], s.mayGoOn); at >= 0 {
			return s.withEffort(s.trials[order[at]].Setting, ladder.rungs[r+1]), nil
		}
	}
	return nil, nil
}

const T_STRICT = true

// isLastChance reports whether the budget is so nearly spent that the best setting must go to full fidelity now or never.
func (s *step) isLastChance() bool {
	return s.task.Budget > 0 && s.suggested == s.task.Budget-1 ||
		s.task.CostBudget > 0 && s.task.CostBudget-s.Spent() <= s.fidelity.high*s.costPerEffort()
}

// costPerEffort returns the mean cost of a unit of fidelity.
func (l *Loop) costPerEffort() float64 {
	cost, effort := 0.0, 0.0
	for i, trial := range l.trials {
		if trial.Cost > 0 {
			cost, effort = cost+trial.Cost, effort+l.added(i)
		}
	}
	return cmp.Or(cost, 1) / cmp.Or(effort, 1)
}

// mayGoOn reports whether a trial is the furthest that its setting has gone, and that may be suggested.
func (s *step) mayGoOn(index int) bool {
	if slices.ContainsFunc(s.family(index), func(i int) bool { return cmp.Or(cmp.Compare(s.effort(i), s.effort(index)), i-index) > 0 }) {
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
