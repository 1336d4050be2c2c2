package gp

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
)

// sample describes results of a test function in the unit cube. Inputs beyond the function's own do nothing.
type sample struct {
	function string
	dim      int
	// noise is the deviation of a measurement, relative to that of the function.
	noise float64
	// clustered puts four in five points around the optimum, at distances spread over three orders of magnitude.
	clustered bool
}

func (s sample) String() string {
	return fmt.Sprintf("%s,noise=%g,%s", s.function, s.noise, map[bool]string{false: "uniform", true: "clustered"}[s.clustered])
}

func (s sample) problem(t testing.TB) benchmarks.Problem {
	f, err := benchmarks.Lookup(s.function)
	must(t, err)
	problem, err := f.Problem(benchmarks.Variant{Dim: min(s.dim, f.Dims.Max)})
	must(t, err)
	return problem
}

// draw returns n standardised results, and their values without noise.
func (s sample) draw(t testing.TB, n int, seed core.Seed) (data core.Data, truth []float64) {
	problem := s.problem(t)
	optimum, rng := problem.Space.Encode(problem.Optimum.At[0]).Data, seed.Rand()
	data = core.Data{Columns: make([]core.Column, s.dim), X: core.Points{Dim: s.dim}, Unit: 1, Noisy: s.noise > 0, Seed: seed}
	for range n {
		x := make([]float64, s.dim)
		for j := range x {
			x[j] = rng.Float64()
		}
		if radius := 0.2 * math.Pow(1e-3, rng.Float64()); s.clustered && rng.IntN(5) > 0 {
			for j, centre := range optimum {
				x[j] = min(max(centre+radius*rng.NormFloat64(), 0), 1)
			}
		}
		result, err := problem.Evaluate(t.Context(), problem.Space.Decode(x[:len(optimum)]), 0)
		if err != nil {
			t.Fatal(err)
		}
		data.X.Data, truth = append(data.X.Data, x...), append(truth, result.Value[0])
	}
	mean, deviation := stat.MeanStdDev(truth, nil)
	for i := range truth {
		truth[i] = (truth[i] - mean) / deviation
		data.Y = append(data.Y, truth[i]+s.noise*rng.NormFloat64())
	}
	return data, truth
}

// accuracy describes the predictions of held-out results, on the scale of the data whatever the warp.
type accuracy struct {
	// rmse is that of the median against the value without noise, and nearBest that of the best tenth of the points.
	rmse, nearBest float64
	// logDensity is the mean for the measurements, and covered the share of them in the 95% interval.
	logDensity, covered float64
}

func score(t testing.TB, f core.Fit, heldOut core.Data, truth []float64) (a accuracy) {
	p, n := predict(t, f.Model, core.Query{X: heldOut.X}), float64(len(truth))
	tenth := slices.Sorted(slices.Values(truth))[len(truth)/10]
	for i, y := range heldOut.Y {
		miss := f.Warp.Undo(p.Mean[i]) - truth[i]
		a.rmse += miss * miss / n
		if truth[i] < tenth {
			a.nearBest += miss * miss / (n / 10)
		}
		const h = 1e-9
		deviation, slope := math.Sqrt(p.Std[i]*p.Std[i]+f.Noise), (f.Warp.Apply(y+h)-f.Warp.Apply(y-h))/(2*h)
		z := (f.Warp.Apply(y) - p.Mean[i]) / deviation
		a.logDensity += (math.Log(slope/deviation/math.Sqrt(2*math.Pi)) - z*z/2) / n
		if math.Abs(z) < 1.96 {
			a.covered += 1 / n
		}
	}
	a.rmse, a.nearBest = math.Sqrt(a.rmse), math.Sqrt(a.nearBest)
	return a
}

// rowsOf returns a range of data's rows.
func rowsOf(data core.Data, from, to int) core.Data { return subset(data, sequence(to)[from:]) }

// BenchmarkSparseAgainstExact compares sparsegp on 20,000 results in 10 inputs with gp on 2,000 of them.
// Its time is that of the cold sparse fit.
func BenchmarkSparseAgainstExact(b *testing.B) {
	const n, few, heldOut = 20000, 2000, 2000
	for _, s := range []sample{
		{"rosenbrock", 10, 0, false}, {"rosenbrock", 10, 0.1, false}, {"hartmann6", 10, 0, false}, {"hartmann6", 10, 0.1, false},
		{"ackley", 10, 0, false}, {"levy", 10, 0.1, false}, {"bbob15", 10, 0, false}, {"bbob21", 10, 0, false},
		{"hartmann6", 10, 0, true}, {"rosenbrock", 10, 0, true}, {"ackley", 10, 0, true}, {"levy", 10, 0.1, true},
	} {
		for i, options := range []Options{New().Options, recipe()} {
			b.Run(fmt.Sprint(s, ",", []string{"plain", "recipe"}[i]), func(b *testing.B) {
				data, truth := s.draw(b, n+heldOut, 2)
				var sparse core.Fit
				for b.Loop() {
					sparse = fit(b, &Sparse{Options: options, InducingPoints: usualInducing}, rowsOf(data, 0, n))
				}
				exact := fit(b, &GP{Options: options, MaxPoints: few}, rowsOf(data, 0, few))
				for name, f := range map[string]core.Fit{"sparse": sparse, "exact": exact} {
					score(b, f, rowsOf(data, n, n+heldOut), truth[n:]).report(b, name)
				}
			})
		}
	}
}

func (a accuracy) report(b *testing.B, model string) {
	for name, value := range map[string]float64{"rmse": a.rmse, "rmse-near-best": a.nearBest, "log-density": a.logDensity, "covered": a.covered} {
		b.ReportMetric(value, name+"/"+model)
	}
}

// BenchmarkOneMoreResult times a fit after one more result, with the predictions of a search, on both sides of max_points.
func BenchmarkOneMoreResult(b *testing.B) {
	for _, size := range []struct{ n, maxPoints int }{
		{2500, 20000}, {4000, 20000}, {4001, 4000}, {8000, 20000}, {8000, 4000}, {20000, 4000}, {100000, 4000},
	} {
		b.Run(fmt.Sprintf("n=%d,max_points=%d", size.n, size.maxPoints), func(b *testing.B) {
			const heldOut = 1000
			all, truth := sample{"hartmann6", 10, 0, false}.draw(b, heldOut+size.n+1000, 1)
			g, start := &GP{Options: recipe(), MaxPoints: size.maxPoints}, time.Now()
			f := fit(b, g, rowsOf(all, heldOut, heldOut+size.n))
			cold, a := time.Since(start), score(b, f, rowsOf(all, 0, heldOut), truth[:heldOut])
			for more := 1; b.Loop(); more++ {
				data := rowsOf(all, heldOut, heldOut+size.n+more%1000)
				floats.Scale(1+1/float64(more), data.Y) // as a new result changes the standardisation
				data.State = f.State
				f = fit(b, g, data)
				predict(b, f.Model, core.Query{X: all.X.Slice(0, 400)})
				for range 18 {
					predict(b, f.Model, core.Query{X: all.X.Slice(0, 4), Gradients: true})
				}
			}
			b.ReportMetric(cold.Seconds(), "s/cold-fit")
			b.ReportMetric(a.rmse, "rmse")
		})
	}
}
