package gp

import (
	"context"
	"flag"
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/lbfgs"
	"github.com/bolab-project/bolab/plugins/acquisition"
)

// refitted is the default recipe without its shortcuts: every fit climbs the likelihood of all results until it stops rising.
type refitted struct {
	*GP
	evidence evidence
}

func (r *refitted) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	l := learning{Options: r.Options, layout: r.layout(data, r.MaxPoints)}
	state, _, err := r.fitter.learn(l, data)
	if err != nil {
		return core.Fit{}, err
	}
	r.evidence.load(l, data, len(data.Y))
	problem := r.evidence.posterior()
	problem.Evaluations = 200
	lbfgs.Maximize(problem, state.theta)
	state.rows, state.digest = uint64(len(data.Y)), digestOf(data.Y)
	data.State = state.marshal()
	return r.GP.Fit(ctx, data)
}

func bothFits() [2]core.Surrogate {
	newGP := func() *GP { return &GP{Options: recipe(), MaxPoints: New().MaxPoints} }
	return [2]core.Surrogate{newGP(), &refitted{GP: newGP()}}
}

func TestManyResultsPredictAsWellAsAfterAFullRefit(t *testing.T) {
	const n, heldOut = 700, 500
	data, truth := sample{function: "rosenbrock", dim: 6}.draw(t, n+heldOut, 1001)
	data.Neutral, data.Noisy = true, true
	var densities [2]float64
	for i, surrogate := range bothFits() {
		densities[i] = score(t, fit(t, surrogate, rowsOf(data, 0, n)), rowsOf(data, n, n+heldOut), truth[n:]).logDensity
	}
	near(t, "the held-out log density", densities[0], densities[1], 0.05)
}

func TestChosenRowsHoldTheMinority(t *testing.T) {
	const n, rare = 2000, 20
	data, rng := core.Data{Seed: 1}, core.Seed(2).Rand()
	for i := range n {
		data.Y = append(data.Y, 1e-3*rng.Float64())
		if i < rare {
			data.Y[i] = rng.NormFloat64()
		}
	}
	if rows := chooseRows(data, 100, 0); len(rows) != 100 || rows[rare-1] != rare-1 {
		t.Errorf("the rows are %v, want 100 that start with the first %d", rows, rare)
	}
}

var firstSeed = flag.Int("first-seed", 0, "of the benchmarks against a full refit")

// atTimedSizes reports the mean and the standard error of a gain, over test functions that take turns. A run's
// -benchtime=Nx is its number of data sets.
func atTimedSizes(b *testing.B, unit string, gain func(b *testing.B, s sample, n int, seed core.Seed) float64) {
	functions := []string{"levy", "rosenbrock", "ackley", "bbob15", "styblinski_tang", "bbob21"}
	for _, size := range [][2]int{{6, 25}, {6, 100}, {20, 200}, {6, 500}, {6, 1000}, {6, 2000}} {
		b.Run(fmt.Sprintf("d=%d,n=%d", size[0], size[1]), func(b *testing.B) {
			var gains []float64
			for i := 0; b.Loop(); i++ {
				gains = append(gains, gain(b, sample{function: functions[i%len(functions)], dim: size[0]}, size[1], core.Seed(*firstSeed+i)))
			}
			mean, deviation := stat.MeanStdDev(gains, nil)
			b.ReportMetric(mean, unit)
			b.ReportMetric(stat.StdErr(deviation, float64(len(gains))), "standard-error")
		})
	}
}

// steps is the number of results that follow the n starting ones.
const steps = 20

// BenchmarkFreshDensityAgainstRefit compares the held-out log densities of first fits, such as "bolab predict" makes.
func BenchmarkFreshDensityAgainstRefit(b *testing.B) { compareDensities(b, 0) }

// BenchmarkLaterDensityAgainstRefit does so for a model that took the later results one by one, as in a run.
func BenchmarkLaterDensityAgainstRefit(b *testing.B) { compareDensities(b, steps) }

func compareDensities(b *testing.B, later int) {
	atTimedSizes(b, "log-density-gained", func(b *testing.B, s sample, n int, seed core.Seed) float64 {
		const heldOut = 2000
		last, surrogates := n+later, bothFits()
		data, truth := s.draw(b, last+heldOut, seed)
		data.Neutral, data.Noisy = true, true
		density := func(f core.Fit) float64 {
			return score(b, f, rowsOf(data, last, last+heldOut), truth[last:]).logDensity
		}
		want := density(fit(b, surrogates[1], rowsOf(data, 0, last)))
		for ; n < last; n++ {
			data.State = fit(b, surrogates[0], rowsOf(data, 0, n)).State
		}
		return density(fit(b, surrogates[0], rowsOf(data, 0, last))) - want
	})
}

// BenchmarkRegretAgainstRefit compares the regrets at the end.
func BenchmarkRegretAgainstRefit(b *testing.B) {
	atTimedSizes(b, "log10-regret-saved", func(b *testing.B, s sample, n int, seed core.Seed) float64 {
		problem, surrogates := s.problem(b), bothFits()
		return math.Log10(regretAfter(b, problem, surrogates[1], n, seed) / regretAfter(b, problem, surrogates[0], n, seed))
	})
}

func regretAfter(b *testing.B, problem benchmarks.Problem, surrogate core.Surrogate, n int, seed core.Seed) float64 {
	run, err := loop.New(loop.Task{Space: problem.Space, Seed: seed, Initial: n}, loop.Method{Surrogate: surrogate, Acquisition: acquisition.NewLogNEI()})
	must(b, err)
	best := math.Inf(1)
	for range n + steps {
		suggestion, err := run.Ask(b.Context())
		must(b, err)
		result, err := problem.Evaluate(b.Context(), suggestion.Setting, 0)
		must(b, err)
		must(b, run.Tell(suggestion.Index, result.Value...))
		best = min(best, result.Value[0])
	}
	return max(best-problem.Optimum.Value, 1e-3)
}
