package loop

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
	"github.com/bolab-project/bolab/internal/normal"
)

// scoring joins a model and a prepared acquisition into a score of points.
type scoring struct {
	objective *outcomeModel
	plan      core.Plan
	// floor is the Signed score of a sure result as bad as the worst so far.
	floor float64
	// success, if not nil, weights the score by the chance that a trial succeeds.
	success *limit
}

func (s *step) prepare(ctx context.Context, objective *outcomeModel) (*scoring, error) {
	warped := make([]float64, len(objective.data.Y))
	for i := range warped {
		warped[i] = objective.Warp.Apply(objective.data.Y[i])
	}
	situation := core.Situation{
		Columns: s.history.Columns,
		X:       objective.data.X,
		Objectives: []core.Objective{{
			Model: objective.Model, Traits: core.TraitsOf(s.method.Surrogate),
			Y: warped, Best: objective.best, Noise: objective.Noise,
		}},
		Seed: s.seed.For("acquisition", 0),
	}
	plan, err := s.method.Acquisition.Prepare(ctx, situation)
	if err != nil {
		return nil, err
	}
	if err := plan.Check(situation); err != nil {
		return nil, fmt.Errorf("acquisition: %w", err)
	}
	return &scoring{objective: objective, plan: plan, floor: -slices.Max(warped)}, nil
}

// isLogarithmic reports whether the search sees the logarithm of the score,
// which has slopes where the score itself is flat, and takes weights as a sum.
func (sc *scoring) isLogarithmic() bool { return sc.plan.Scale != core.Signed || sc.success != nil }

func (sc *scoring) tolerance() float64 {
	if sc.plan.Scale == core.Signed {
		return 1e-6
	}
	return 2e-3
}

// evaluate is a [search.Score].
func (sc *scoring) evaluate(ctx context.Context, points core.Points, gradients bool) (values, slopes []float64, err error) {
	prediction, err := sc.objective.predict(ctx, core.Query{X: points, Gradients: gradients, Against: sc.plan.Against})
	if err != nil {
		return nil, nil, err
	}
	plain := []core.Prediction{{Mean: prediction.Mean, Std: prediction.Std, Cov: prediction.Cov}}
	scores, err := sc.plan.Scorer.Score(ctx, plain)
	if err != nil {
		return nil, nil, err
	}
	if err := scores.Check(plain, gradients); err != nil {
		return nil, nil, fmt.Errorf("acquisition: %w", err)
	}
	values = scores.Value
	if gradients {
		slopes = make([]float64, len(points.Data))
		addChainRule(slopes, scores.Partials[0], prediction)
	}
	if sc.isLogarithmic() {
		sc.takeLogarithm(values, slopes)
	}
	if sc.success != nil {
		err = sc.success.addLogChance(ctx, points, values, slopes)
	}
	return values, slopes, err
}

// addChainRule adds to slopes the gradients of scores that have the given partial derivatives.
func addChainRule(slopes []float64, d core.Partials, p core.Prediction) {
	m := len(p.Mean)
	dim, against := len(slopes)/m, len(p.Cov)/m
	for i := range m {
		slope := slopes[i*dim:][:dim]
		linalg.Axpy(d.Mean[i], p.MeanGrad[i*dim:][:dim], slope)
		linalg.Axpy(d.Std[i], p.StdGrad[i*dim:][:dim], slope)
		for k := i * against; k < (i+1)*against; k++ {
			linalg.Axpy(d.Cov[k], p.CovGrad[k*dim:][:dim], slope)
		}
	}
}

// takeLogarithm makes scores and their slopes logarithmic, in place.
func (sc *scoring) takeLogarithm(values, slopes []float64) {
	dim := len(slopes) / len(values)
	for i, v := range values {
		divisor := 1.0
		switch {
		case sc.plan.Scale == core.Signed:
			// A failure is worth as much as the worst result, so a weight applies
			// to the lead over that. The hyperbola keeps the lead positive.
			const softness = 1e-2
			lead := v - sc.floor
			values[i], divisor = math.Asinh(lead/softness), math.Hypot(lead, softness)
		case sc.plan.Scale == core.Logarithmic || v < core.LargestLogarithm:
		case v <= 0:
			values[i], divisor = -1e300, math.Inf(1)
		default:
			values[i], divisor = math.Log(v), v
		}
		for j := i * dim; j < (i+1)*dim; j++ {
			slopes[j] /= divisor
		}
	}
}

// limit is a modelled outcome that ought to stay below a threshold, on the model's scale.
type limit struct {
	model     *outcomeModel
	threshold float64
}

// addLogChance adds to each logarithmic score the log of the chance that the
// limit holds at its point, and to slopes, unless it is nil, the gradient of that.
func (l *limit) addLogChance(ctx context.Context, points core.Points, values, slopes []float64) error {
	prediction, err := l.model.predict(ctx, core.Query{X: points, Gradients: slopes != nil})
	if err != nil {
		return err
	}
	logChance := core.Formula(func(mean, std float64) (score, dMean, dStd float64) {
		z, spread := normal.Standardize(l.threshold, mean, math.Sqrt(std*std+l.model.Noise))
		score, slope := normal.LogCDF(z)
		return score, -slope / spread, -slope * z / spread * std / spread
	})
	scores, err := logChance.Score(ctx, []core.Prediction{prediction})
	if err != nil {
		return err
	}
	linalg.Axpy(1, scores.Value, values)
	if slopes != nil {
		addChainRule(slopes, scores.Partials[0], prediction)
	}
	return nil
}
