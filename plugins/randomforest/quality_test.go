package randomforest

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/plugins/acquisition"
)

var yardstick = map[string]benchmarks.Variant{
	"branin": {}, "six_hump_camel": {}, "goldstein_price": {}, "hartmann3": {}, "hartmann6": {},
	"rosenbrock": {Dim: 4}, "styblinski_tang": {Dim: 4}, "michalewicz": {Dim: 5},
	"ackley": {Dim: 5, Bounds: []benchmarks.Interval{{Low: -15, High: 30}}},
	"levy":   {Dim: 8, Bounds: []benchmarks.Interval{{Low: -5, High: 15}}},
}

func TestIntervalsCoverHeldOutPoints(t *testing.T) {
	const n, heldOut, repeats = 50, 300, 5
	forBoth(t, func(t *testing.T, s core.Surrogate) {
		for name, variant := range yardstick {
			problem, covered := must(must(benchmarks.Lookup(name)).Problem(variant)), 0
			for seed := range core.Seed(repeats) {
				all := dataOf(problem.Space.Columns(), problem.Space.Sample(seed.Rand(), n+heldOut), func(x []float64) float64 {
					return must(problem.Evaluate(t.Context(), problem.Space.Decode(x), 0)).Value[0]
				})
				floats.Scale(1/stat.StdDev(all.Y[:n], nil), all.Y)
				fit, p := fitAndPredict(t, s, core.Data{Columns: all.Columns, X: all.X.Slice(0, n), Y: all.Y[:n], Seed: seed}, all.X.Slice(n, n+heldOut))
				for i, y := range all.Y[n:] {
					covered += one(math.Abs(fit.Warp.Apply(y)-p.Mean[i]) <= 1.96*math.Sqrt(p.Std[i]*p.Std[i]+fit.Noise))
				}
			}
			if share := float64(covered) / (heldOut * repeats); share < 0.85 || share > 0.99 {
				t.Errorf("%s: the 95%% interval covers %.3f", name, share)
			}
		}
	})
}

// score returns the geometric mean of the regret after 30 evaluations.
func score(t *testing.T, method loop.Method) float64 {
	var regrets []float64
	for _, name := range []string{"branin", "hartmann3", "himmelblau", "goldstein_price"} {
		problem := must(must(benchmarks.Lookup(name)).Problem(benchmarks.Variant{}))
		for seed := range core.Seed(6) {
			run := must(loop.New(loop.Task{Space: problem.Space, Seed: seed}, method))
			for range 30 {
				next := must(run.Ask(t.Context()))
				if err := run.Tell(next.Index, must(problem.Evaluate(t.Context(), next.Setting, 0)).Observed...); err != nil {
					t.Fatal(err)
				}
			}
			regret, _ := problem.Regret(run.Trials()[run.Best()].Outcomes[0])
			regrets = append(regrets, max(regret, 1e-3))
		}
	}
	return stat.GeometricMean(regrets, nil)
}

func TestEIBeatsRandomSearch(t *testing.T) {
	random := score(t, loop.Method{Design: design.Random})
	forBoth(t, func(t *testing.T, s core.Surrogate) {
		if got := score(t, loop.Method{Surrogate: s, Acquisition: acquisition.EI{}}); got > random/1.5 {
			t.Errorf("the regret is %v, and that of random search %v", got, random)
		}
	})
}
