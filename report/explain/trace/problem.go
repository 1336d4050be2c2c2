package trace

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Hint names problems that make good pictures.
const Hint = "try forrester, with one input, or branin, with two"

// openProblem returns the problem that the options name, and a trace of it with no results.
func openProblem(o Options) (benchmarks.Problem, *Trace, error) {
	function, err := benchmarks.Lookup(o.Function)
	if err != nil {
		return benchmarks.Problem{}, nil, err
	}
	p, err := function.Problem(o.Variant)
	if err != nil {
		return p, nil, err
	}
	if err := checkDrawable(p); err != nil {
		return p, nil, fmt.Errorf("%s %w", function.Name, err)
	}
	t := &Trace{
		Function: function.Name, Summary: function.Summary, Inputs: p.Space.Parameters(),
		Optimum: math.NaN(), Constrained: len(p.Constraints) > 0, Noise: o.Noise, Seed: o.Seed,
	}
	if p.Optimum != nil {
		t.Optimum = p.Optimum.Value
	}
	t.Grid, t.Side = gridOver(t.Inputs)
	if o.Noise != 0 {
		p, err = p.WithNoise(o.Noise)
	}
	return p, t, err
}

func checkDrawable(p benchmarks.Problem) error {
	switch dim := p.Space.Dim(); {
	case len(p.Objectives) > 1:
		return fmt.Errorf("has %d objectives, and PI, EI and UCB score only one; %s", len(p.Objectives), Hint)
	case p.Fidelity != "":
		return errors.New("has a fidelity, which the pictures cannot show; " + Hint)
	case dim > 2:
		return fmt.Errorf("has %d inputs, and the pictures can show only 1 or 2; %s", dim, Hint)
	case slices.ContainsFunc(p.Space.Parameters(), func(input space.Parameter) bool { return input.Low == input.High }):
		return errors.New("needs bounds whose ends differ")
	}
	return nil
}

// gridOver returns settings that are a few pixels apart in a picture, and how many lie along each input.
func gridOver(inputs []space.Parameter) (grid []space.Setting, side int) {
	side, grid = 501, []space.Setting{nil}
	if len(inputs) == 2 {
		side = 61
	}
	for _, input := range inputs {
		var wider []space.Setting
		for i := range side {
			share := float64(i) / float64(side-1)
			for _, setting := range grid {
				wider = append(wider, append(slices.Clip(setting), (1-share)*input.Low+share*input.High))
			}
		}
		grid = wider
	}
	return grid, side
}

// evaluate is [benchmarks.Problem.Evaluate] for a function that must not fail.
func evaluate(ctx context.Context, p benchmarks.Problem, at space.Setting, seed core.Seed) (benchmarks.Result, error) {
	result, err := p.Evaluate(ctx, at, seed)
	if err == nil && result.Failure != "" {
		err = fmt.Errorf("the function cannot be drawn: at %v its %s", at, result.Failure)
	}
	return result, err
}

// resultOf returns the result with the given objective and constraints.
func resultOf(at space.Setting, outcomes []float64) Result {
	return Result{At: at, Value: outcomes[0], Feasible: !slices.ContainsFunc(outcomes[1:], func(c float64) bool { return !(c <= 0) })}
}
