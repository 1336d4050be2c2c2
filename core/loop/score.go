package loop

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// scoring joins models, a prepared acquisition and weights into a score of points.
type scoring struct {
	// objectives is empty, and so is plan, while there is nothing feasible to improve on.
	objectives []*outcomeModel
	plan       core.Plan
	// floor is the Signed score of a sure result as bad as the worst so far.
	floor   float64
	weights []weight
}

// score returns the weighted acquisition, and the situation for which it was prepared.
func (s *step) score(ctx context.Context, m models) (*scoring, core.Situation, error) {
	situation, err := s.situation(ctx, m)
	if err != nil {
		return nil, situation, err
	}
	score, err := s.prepare(ctx, m, situation)
	if err != nil {
		return nil, situation, err
	}
	score.weights, err = s.weigh(ctx, m)
	return score, situation, err
}

// prepare has the acquisition make its plan.
func (s *step) prepare(ctx context.Context, m models, situation core.Situation) (*scoring, error) {
	if situation.X.Len() == 0 {
		return &scoring{plan: core.Plan{Scale: core.Logarithmic}}, nil
	}
	plan, err := s.method.Acquisition.Prepare(ctx, situation)
	if err != nil {
		return nil, err
	}
	if err := plan.Check(situation); err != nil {
		return nil, fmt.Errorf("acquisition: %w", err)
	}
	if plan.Draw != 0 && (!situation.Objectives[0].Traits.Has(core.Draws) || plan.Against.Len() > 0) {
		return nil, errors.New("acquisition: a plan may ask for a draw only of a surrogate that provides draws, and without points to set against")
	}
	first := m.objectives[0]
	return &scoring{objectives: m.objectives, plan: plan, floor: -first.Warp.Apply(slices.Max(first.believed))}, nil
}

// isLogarithmic reports whether the search sees the logarithm of the score,
// which has slopes where the score itself is flat, and takes weights as a sum.
func (sc *scoring) isLogarithmic() bool { return sc.plan.Scale != core.Signed || len(sc.weights) > 0 }

func (sc *scoring) tolerance() float64 {
	if sc.plan.Scale == core.Signed {
		return 1e-6
	}
	return 2e-3
}

// evaluate is a [search.Score].
func (sc *scoring) evaluate(ctx context.Context, points core.Points, gradients bool) (values, slopes []float64, err error) {
	values = make([]float64, points.Len())
	if gradients {
		slopes = make([]float64, len(points.Data))
	}
	if len(sc.objectives) > 0 {
		err = sc.acquire(ctx, points, values, slopes)
	}
	for _, w := range sc.weights {
		if err == nil {
			err = w.addLog(ctx, points, values, slopes)
		}
	}
	return values, slopes, err
}

// acquire stores the acquisition's scores in values, and their gradients in slopes unless it is nil.
func (sc *scoring) acquire(ctx context.Context, points core.Points, values, slopes []float64) error {
	query := core.Query{X: points, Gradients: slopes != nil, Against: sc.plan.Against, Draw: sc.plan.Draw}
	var full, plain []core.Prediction
	for _, objective := range sc.objectives {
		p, err := objective.predict(ctx, query)
		if err != nil {
			return err
		}
		full, plain = append(full, p), append(plain, core.Prediction{Mean: p.Mean, Std: p.Std, Cov: p.Cov})
	}
	scores, err := sc.plan.Scorer.Score(ctx, plain)
	if err != nil {
		return err
	}
	if err := scores.Check(plain, query.Gradients); err != nil {
		return fmt.Errorf("acquisition: %w", err)
	}
	copy(values, scores.Value)
	if query.Gradients {
		for k, p := range full {
			addChainRule(slopes, scores.Partials[k], p)
		}
	}
	if sc.isLogarithmic() {
		sc.takeLogarithm(values, slopes)
	}
	return nil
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
			// A failed or infeasible trial is worth as much as the worst result, so a weight applies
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
