package experiments

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/experiments/results"
)

// judge finds what a method's recommendations are truly worth, free of charge.
type judge struct {
	problem benchmarks.Problem
	seed    core.Seed
	// trials holds the results at the highest fidelity by their trial's index,
	// and settings the same and the judge's own by their setting's key.
	trials   map[int]benchmarks.Result
	settings map[string]benchmarks.Result
}

func newJudge(p benchmarks.Problem, seed core.Seed) *judge {
	return &judge{problem: p, seed: seed.For("judge", 0), trials: map[int]benchmarks.Result{}, settings: map[string]benchmarks.Result{}}
}

// remember keeps a trial's result, so that it need not be evaluated again.
func (j *judge) remember(index int, setting space.Setting, result benchmarks.Result) {
	if j.problem.Fidelity == "" {
		j.trials[index] = result
	} else if key := setting.Key(); key == j.problem.AtHighestFidelity(setting).Key() {
		j.trials[index], j.settings[key] = result, result
	}
}

// truth returns the result of a trial's setting at the highest fidelity.
func (j *judge) truth(ctx context.Context, index int, setting space.Setting) (result benchmarks.Result, err error) {
	if result, known := j.trials[index]; known {
		return result, nil
	}
	setting = j.problem.AtHighestFidelity(setting)
	result, known := j.settings[setting.Key()]
	if !known {
		result, err = j.problem.Evaluate(ctx, setting, j.seed)
		j.settings[setting.Key()] = result
	}
	return result, err
}

// score gives the latest trial the value of a recommendation, unless in truth that fails or is not feasible.
func (j *judge) score(ctx context.Context, index int, setting space.Setting, latest *results.Trial) error {
	truth, err := j.truth(ctx, index, setting)
	if err != nil || truth.Failure != "" || slices.ContainsFunc(truth.Value[1:], func(c float64) bool { return !(c <= 0) }) {
		return err
	}
	latest.Best = results.Number(truth.Value[0])
	if regret, known := j.problem.Regret(truth.Value[0]); known {
		latest.Regret = results.Number(min(regret, math.MaxFloat64))
	}
	return nil
}
