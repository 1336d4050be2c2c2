package loop

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
	"github.com/bolab-project/bolab/internal/normal"
)

// weight is a positive factor on the score of a point.
type weight interface {
	// addLog adds the factor's logarithm to values, and the gradient of that to slopes unless it is nil.
	addLog(ctx context.Context, points core.Points, values, slopes []float64) error
}

// The models that [step.fitSide] fits.
const (
	successModel = iota
	costModel
)

// weigh returns the chances that a trial is feasible and succeeds, the user's priors, and the inverse of its cost.
func (s *step) weigh(ctx context.Context, m models) (weights []weight, err error) {
	for _, constraint := range m.constraints {
		weights = append(weights, below(constraint, constraint.limit(), 0))
	}
	success := func(ctx context.Context) (weight, error) { return s.successWeight(ctx, m) }
	for _, fit := range []func(context.Context) (weight, error){success, s.costWeight, s.priorsWeight} {
		if w, err := fit(ctx); err != nil {
			return nil, err
		} else if w != nil {
			weights = append(weights, w)
		}
	}
	return weights, nil
}

// modelled is a weight whose logarithm is a formula of a model's prediction.
type modelled struct {
	model   *outcomeModel
	formula core.Formula
}

func (w modelled) addLog(ctx context.Context, points core.Points, values, slopes []float64) error {
	prediction, err := w.model.predict(ctx, core.Query{X: points, Gradients: slopes != nil})
	if err != nil {
		return err
	}
	scores, err := w.formula.Score(ctx, []core.Prediction{prediction})
	if err != nil {
		return err
	}
	linalg.Axpy(1, scores.Value, values)
	if slopes != nil {
		addChainRule(slopes, scores.Partials[0], prediction)
	}
	return nil
}

// below returns the chance that an outcome, with noise of the given variance, is below a level on its model's scale.
func below(model *outcomeModel, level, noise float64) modelled {
	return modelled{model, func(mean, std float64) (score, dMean, dStd float64) {
		z, spread := normal.Standardize(level, mean, math.Sqrt(std*std+noise))
		score, slope := normal.LogCDF(z)
		return score, -slope / spread, -slope * z / spread * std / spread
	}}
}

// costWeight models the logarithm of the cost. Its power falls from 1 to 0 as a budget in cost
// is spent, so that an expensive optimum is not shunned to the end (Lee et al., 2020).
func (s *step) costWeight(ctx context.Context) (weight, error) {
	if !s.method.CostAware {
		return nil, nil
	}
	priced := slices.DeleteFunc(s.indices(core.Complete, core.Failed), func(i int) bool { return s.trials[i].Cost == 0 })
	if len(priced) < 2 {
		return nil, nil
	}
	logCosts := make([]float64, len(priced))
	for row, i := range priced {
		logCosts[row] = math.Log(s.trials[i].Cost) - math.Log(s.added(i))
	}
	model, err := s.fitSide(ctx, costModel, priced, logCosts)
	if err != nil {
		return nil, err
	}
	power := model.data.Unit
	if s.task.CostBudget > 0 {
		power *= max(1-s.Spent()/s.task.CostBudget, 0)
	}
	// No cost is expected beyond those seen, where undoing a warp could make any number of it.
	cheapest, dearest := slices.Min(model.believed), slices.Max(model.believed)
	logCost := func(z float64) float64 { return min(max(model.Warp.Undo(z), cheapest), dearest) }
	return modelled{model, func(mean, _ float64) (score, dMean, dStd float64) {
		const h = 1e-6
		return -power * logCost(mean), -power * (logCost(mean+h) - logCost(mean-h)) / (2 * h), 0
	}}, nil
}
