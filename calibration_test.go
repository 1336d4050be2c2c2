package bolab_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// yardstick repeats the problems of experiments/yardstick.yaml.
var yardstick = []struct {
	function string
	budget   int
	variant  benchmarks.Variant
}{
	{"branin", 50, benchmarks.Variant{}},
	{"six_hump_camel", 50, benchmarks.Variant{}},
	{"goldstein_price", 50, benchmarks.Variant{}},
	{"hartmann3", 50, benchmarks.Variant{}},
	{"rosenbrock", 100, benchmarks.Variant{Dim: 4}},
	{"styblinski_tang", 100, benchmarks.Variant{Dim: 4}},
	{"ackley", 100, benchmarks.Variant{Dim: 5, Bounds: []benchmarks.Interval{{Low: -15, High: 30}}}},
	{"michalewicz", 100, benchmarks.Variant{Dim: 5}},
	{"hartmann6", 100, benchmarks.Variant{}},
	{"levy", 100, benchmarks.Variant{Dim: 8, Bounds: []benchmarks.Interval{{Low: -5, High: 15}}}},
}

func orPanic[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// builtinSurrogates returns every built-in surrogate with its own defaults, and that of the default method.
func builtinSurrogates() map[string]core.Surrogate {
	surrogates := map[string]core.Surrogate{"default": bolab.DefaultMethod().Surrogate}
	for _, plugin := range method.Builtins() {
		for _, component := range plugin.Components {
			if component.Kind() == sdk.KindSurrogate {
				surrogates[component.Name()] = orPanic(sdk.New[core.Surrogate](component, nil))
			}
		}
	}
	return surrogates
}

// coverage returns the percentage of random points that lie in the 95% interval
// of "bolab predict", after results at so many others.
func coverage(t *testing.T, surrogate core.Surrogate, problem benchmarks.Problem, results int, seed core.Seed) (percent float64) {
	const heldOut = 200
	f := func(setting space.Setting) []float64 { return orPanic(problem.Evaluate(t.Context(), setting, 0)).Value }
	run := orPanic(loop.New(loop.Task{Space: problem.Space, Seed: seed}, loop.Method{Surrogate: surrogate, Acquisition: acquisition.EI{}}))
	points := problem.Space.Sample(seed.Rand(), results+heldOut)
	settings := make([]space.Setting, points.Len())
	for i := range settings {
		if settings[i] = problem.Space.Decode(points.Row(i)); i < results {
			orPanic(run.Add(loop.Trial{Setting: settings[i], Status: core.Complete, Outcomes: f(settings[i])}))
		}
	}
	for i, belief := range orPanic(run.Predict(t.Context(), 0, settings[results:])).Beliefs {
		if math.Abs(belief.Measured().Below(f(settings[results+i])[0])-0.5) <= 0.475 {
			percent += 100.0 / heldOut
		}
	}
	return percent
}

var leastSeeds = flag.Int("seeds", 10, "least number of seeds for each coverage")

// meanCoverage averages over seeds. One fit's coverage varies by several points,
// so it takes up to 100 while the mean is not clearly within the limits.
func meanCoverage(t *testing.T, surrogate core.Surrogate, problem benchmarks.Problem, results int) float64 {
	var percents []float64
	for seed := core.Seed(0); ; seed++ {
		percents = append(percents, coverage(t, surrogate, problem, results, seed))
		mean, std := stat.MeanStdDev(percents, nil)
		margin := 2 * stat.StdErr(std, float64(len(percents)))
		if len(percents) >= *leastSeeds && (len(percents) >= 100 || mean-margin >= leastCoverage && mean+margin <= mostCoverage) {
			return mean
		}
	}
}

const leastCoverage, mostCoverage = 85, 99

func TestIntervalsCoverHeldOutPoints(t *testing.T) {
	surrogates := builtinSurrogates()
	names := slices.Sorted(maps.Keys(surrogates))
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n\t%s", strings.Join(names, "\t"))
	for _, y := range yardstick {
		problem := orPanic(orPanic(benchmarks.Lookup(y.function)).Problem(y.variant))
		fmt.Fprintf(table, "\n%s", y.function)
		for _, name := range names {
			percent := meanCoverage(t, surrogates[name], problem, y.budget)
			fmt.Fprintf(table, "\t%.1f", percent)
			if percent < leastCoverage || percent > mostCoverage {
				t.Errorf("%s on %s: the 95%% interval covers %.1f%%", name, y.function, percent)
			}
		}
	}
	table.Flush()
	t.Log(text.String())
}

// regretOf returns the geometric mean of a method's regret after 30 evaluations of the yardstick's small problems.
func regretOf(t *testing.T, m loop.Method) float64 {
	const problems, seeds = 4, 3
	sum := 0.0
	for _, y := range yardstick[:problems] {
		problem := orPanic(orPanic(benchmarks.Lookup(y.function)).Problem(y.variant))
		for seed := range core.Seed(seeds) {
			run := orPanic(loop.New(loop.Task{Space: problem.Space, Seed: seed}, m))
			for range 30 {
				next := orPanic(run.Ask(t.Context()))
				if err := run.Tell(next.Index, orPanic(problem.Evaluate(t.Context(), next.Setting, 0)).Observed...); err != nil {
					t.Fatal(err)
				}
			}
			regret, _ := problem.Regret(run.Trials()[run.Best()].Outcomes[0])
			sum += math.Log(max(regret, 1e-3))
		}
	}
	return math.Exp(sum / (problems * seeds))
}

func TestEIBeatsRandomSearch(t *testing.T) {
	random := regretOf(t, loop.Method{Design: design.Random})
	for name, surrogate := range builtinSurrogates() {
		got := regretOf(t, loop.Method{Surrogate: surrogate, Acquisition: acquisition.EI{}})
		if t.Logf("%s: %.3g, against %.3g", name, got, random); got > random/1.5 {
			t.Errorf("%s is no better than random search", name)
		}
	}
}
