package loop

import (
	"context"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// mostConditioned limits the pending trials over which an acquisition averages. Older ones are believed.
const mostConditioned = 32

// assumeUnfinished refits the models with a stand-in for each pending and
// failed trial, so that the search loses interest in those points.
func (s *step) assumeUnfinished(ctx context.Context, m *models) error {
	pending := s.indices(core.Pending)
	hopeless := map[int]bool{}
	for k, constraint := range m.constraints {
		refitted, standIns, err := s.assume(ctx, constraint, pending, func(mean float64) float64 { return mean })
		if err != nil {
			return err
		}
		limit := constraint.limit()
		for row, z := range standIns {
			hopeless[pending[row]] = hopeless[pending[row]] || z > limit
		}
		m.constraints[k] = refitted
	}
	unfinished := s.indices(core.Pending, core.Failed)
	if s.method.conditions() && len(m.rivals) > 0 {
		m.pending = slices.DeleteFunc(pending, func(i int) bool { return hopeless[i] || s.isBelowFullFidelity(i) })
		m.pending = m.pending[max(len(m.pending)-mostConditioned, 0):]
		unfinished = slices.DeleteFunc(unfinished, func(i int) bool { return slices.Contains(m.pending, i) })
	}
	hasRivals := len(m.rivals) > 0
	isRival := func(i int) bool { return s.trials[i].Status == core.Pending && !hopeless[i] && !s.isBeyondReach(i) }
	for k, objective := range m.objectives {
		refitted, standIns, err := s.assume(ctx, objective, unfinished, s.standInFor(objective))
		if err != nil {
			return err
		}
		best, found := objective.best, hasRivals
		for row, z := range standIns {
			if isRival(unfinished[row]) && (z < best || !found) {
				best, found = z, true
			}
		}
		if refitted != objective {
			refitted.best = refitted.Warp.Apply(objective.Warp.Undo(best))
		}
		m.objectives[k] = refitted
	}
	m.rivals = append(m.rivals, slices.DeleteFunc(unfinished, func(i int) bool { return !isRival(i) })...)
	return nil
}

// standIn turns the prediction for an unfinished trial into the outcome to assume.
type standIn func(mean float64) float64

func (s *step) standInFor(objective *outcomeModel) standIn {
	liar := s.method.Batch == Liar || s.method.Batch == "" && !core.TraitsOf(s.method.Surrogate).Has(core.Covariance)
	return func(mean float64) float64 {
		if liar {
			return max(mean, objective.Warp.Apply(0))
		}
		return mean
	}
}

// assume returns the model refitted with stand-ins for the given trials, and those on the old model's scale.
func (s *step) assume(ctx context.Context, model *outcomeModel, trials []int, outcome standIn) (*outcomeModel, []float64, error) {
	if len(trials) == 0 {
		return model, nil, nil
	}
	points := s.history.X.Select(trials)
	prediction, err := model.predict(ctx, core.Query{X: points})
	if err != nil {
		return nil, nil, err
	}
	standIns := make([]float64, len(trials))
	for row, mean := range prediction.Mean {
		standIns[row] = outcome(mean)
	}
	delete(s.fitted, model.data.Outcome) // the refit may reuse its storage
	refitted := model.assuming(trials, points, standIns)
	return refitted, standIns, refitted.fit(ctx, s.method.Surrogate)
}
