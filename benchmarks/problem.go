package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Problem is something to optimise. It is safe for concurrent use, and what it
// refers to must not be modified.
type Problem struct {
	Space      *space.Space
	Objectives []Objective
	// Constraints names the constraints on outcomes, which are met at or below 0.
	Constraints []string
	// Fidelity names the parameter, if any, that is the effort spent on an
	// evaluation. Only results at its highest value count.
	Fidelity string
	// Costs reports that results have a Cost.
	Costs bool
	// Resumes reports that the evaluator goes on from its last evaluation of the
	// same setting at a lower fidelity, so that a Cost is only that of the rest.
	Resumes bool
	// Optimum is nil when it is unknown.
	Optimum *Optimum
	// Noisy reports that evaluating a setting again can give another observation.
	Noisy bool
	// Evaluator does the work of [Problem.Evaluate].
	Evaluator Evaluator
}

// Objective is an outcome to optimise.
type Objective struct {
	Name     string
	Maximize bool
	// Reference bounds the hypervolume of a problem with several objectives.
	Reference *float64
}

// Optimum is the best noise-free value among the feasible settings at the highest
// fidelity or, with several objectives, the hypervolume of them all.
type Optimum struct {
	// Value is in the user's sign.
	Value float64
	// At lists settings in the space that reach it, though perhaps not all, or none.
	At []space.Setting
	// Global reports that the evaluator also takes settings beyond the space's
	// bounds, and that none of those is better.
	Global bool
}

// Evaluator evaluates a setting, which it must not modify, drawing any noise
// from seed. It must be safe for concurrent use. A trial that fails is a
// Result; an error means that the run cannot go on.
type Evaluator func(ctx context.Context, setting space.Setting, seed core.Seed) (Result, error)

// Result is what came of one evaluation.
type Result struct {
	// Value holds the noise-free value of each objective, in the user's sign, and
	// then that of each constraint, which is NaN if it could not be measured.
	Value []float64
	// Observed holds what a method is told.
	Observed []float64
	// Errors is nil, or holds the standard error of each of those, NaN if it is unknown.
	Errors []float64
	// Failure, if not empty, says why there are no values.
	Failure string
	// Cost is what the evaluation cost, or 0 if that was not measured.
	Cost float64
}

// Exact returns the result of observing values without noise.
func Exact(values ...float64) Result {
	return Result{Value: slices.Clone(values), Observed: slices.Clone(values)}
}

// Evaluate evaluates a setting, which may lie beyond the space's bounds. Pass
// a different seed for each evaluation of a run. Unless the result is a failure
// it holds a finite value and observation per objective.
func (p Problem) Evaluate(ctx context.Context, setting space.Setting, seed core.Seed) (Result, error) {
	if len(setting) != p.Space.Dim() {
		return Result{}, fmt.Errorf("the problem has %d inputs, but %d were given", p.Space.Dim(), len(setting))
	}
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	result, err := p.Evaluator(ctx, setting, seed)
	if err != nil || result.Failure != "" {
		return Result{Failure: result.Failure, Cost: result.Cost}, err
	}
	for _, values := range [][]float64{result.Value, result.Observed} {
		if len(values) != len(p.Objectives)+len(p.Constraints) {
			return Result{}, fmt.Errorf("the evaluation gave %d values for %d objectives and %d constraints", len(values), len(p.Objectives), len(p.Constraints))
		}
		for k, v := range values {
			if math.IsInf(v, 0) || math.IsNaN(v) && k < len(p.Objectives) {
				return Result{Failure: fmt.Sprintf("%s is %v", p.outcomeName(k), v), Cost: result.Cost}, nil
			}
		}
	}
	return result, nil
}

func (p Problem) outcomeName(k int) string {
	if k < len(p.Objectives) {
		return p.Objectives[k].Name
	}
	return p.Constraints[k-len(p.Objectives)]
}

// minimiser returns a setting that reaches the optimum.
func (p Problem) minimiser() (space.Setting, error) {
	switch {
	case len(p.Objectives) > 1:
		return nil, errors.New("with several objectives no one setting is the optimum")
	case p.Optimum == nil || len(p.Optimum.At) == 0:
		return nil, errors.New("the place of the optimum within these bounds is not known")
	}
	return p.Optimum.At[0], nil
}

// Regret returns how far a noise-free value falls short of the optimum, and
// whether that is known. Rounding never makes it negative.
func (p Problem) Regret(value float64) (float64, bool) {
	switch {
	case p.Optimum == nil:
		return 0, false
	case p.Objectives[0].Maximize:
		return max(p.Optimum.Value-value, 0), true
	default:
		return max(value-p.Optimum.Value, 0), true
	}
}
