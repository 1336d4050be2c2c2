package bolab_test

import (
	"math"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// trainingError imitates a tuning task: most settings are little better than chance, the best
// has several inputs at their bounds, and one input does nothing. Its least value is 0.
func trainingError(x space.Setting) float64 {
	skill := 2*x[0] + 1.5*(1-x[1]) + x[2] + x[3]*x[0] - 6*square(x[4]-0.6) + 0.5*(1-x[5])
	errorRate := func(skill float64) float64 { return 1 / (1 + math.Exp(1.2*(skill-4.5))) }
	return errorRate(skill) - errorRate(6)
}

// meanLogRegret returns the mean of log₁₀ of the regret, counted as at least 0.001, over some seeded runs of the default method.
func meanLogRegret(t *testing.T, box *space.Space, budget int, regret func(space.Setting) float64) (mean float64) {
	const seeds = 24
	for seed := range core.Seed(seeds) {
		run, best := orPanic(loop.New(loop.Task{Space: box, Seed: seed}, bolab.DefaultMethod())), math.Inf(1)
		for range budget {
			suggestion := orPanic(run.Ask(t.Context()))
			value := regret(suggestion.Setting)
			orPanic(0, run.Tell(suggestion.Index, value))
			best = min(best, value)
		}
		mean += math.Log10(max(best, 1e-3)) / seeds
	}
	return mean
}

// Each limit lies about three standard errors above what the method gets, so a change that only reshuffles the runs passes.
func TestTheDefaultKeepsItsRegret(t *testing.T) {
	check := func(name string, got, limit float64) {
		if t.Logf("%s: %.2f", name, got); got > limit {
			t.Errorf("%s: the mean log₁₀ regret is %.2f, and should be at most %.2f", name, got, limit)
		}
	}
	check("tuning", meanLogRegret(t, unitBox("a", "b", "c", "d", "e", "f", "g"), 20, trainingError), -2.1)
	for _, c := range []struct {
		function    string
		dim, budget int
		limit       float64
	}{{"branin", 2, 25, -2.4}, {"six_hump_camel", 2, 30, -2.75}, {"hartmann3", 3, 30, -2.55}, {"rosenbrock", 4, 50, 0.9}, {"trid", 6, 45, -0.55}} {
		problem := orPanic(orPanic(benchmarks.Lookup(c.function)).Problem(benchmarks.Variant{Dim: c.dim}))
		check(c.function, meanLogRegret(t, problem.Space, c.budget, func(x space.Setting) float64 {
			return orPanic(problem.Evaluate(t.Context(), x, 0)).Value[0] - problem.Optimum.Value
		}), c.limit)
	}
}
