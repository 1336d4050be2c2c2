package stats

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/experiments/results"
)

// Estimate is a figure with its 95% interval. All three are NaN if it is unknown.
type Estimate struct{ Value, Low, High float64 }

// curve holds a figure, such as the logarithm of a score, after each percent of the budgets.
type curve [100]float64

// progressAt returns the progress on a problem that entry i of a curve follows.
func progressAt(p results.Problem, i int) float64 {
	progress := p.Horizon() * float64(i+1) / 100
	if p.Cost == 0 {
		return math.Ceil(progress)
	}
	return progress
}

// spent returns the mean share of their budgets that the scored problems have
// used at each entry of a curve. Under a small budget that is far from its percent.
func spent(r *results.Results) (shares curve) {
	scored := Scored(r)
	for _, p := range r.Problems {
		if p.Optimum == nil {
			continue
		}
		for i := range shares {
			shares[i] += progressAt(p, i) / (p.Horizon() * float64(scored))
		}
	}
	return shares
}

// unitCurves splits a method's curve, over the problems whose optimum is
// known, into independent parts: one per seed or, with a single seed, one per problem.
func unitCurves(r *results.Results, method string) (curves []curve) {
	for _, p := range r.Problems {
		if p.Optimum == nil {
			continue
		}
		for k, run := range r.Runs(method, p.Name) {
			if r.Seeds.Count == 1 {
				k = len(curves)
			}
			if k == len(curves) {
				curves = append(curves, curve{})
			}
			for i := range curves[k] {
				_, regret := run.At(progressAt(p, i))
				curves[k][i] += math.Log(max(loss(regret, false), Floor))
			}
		}
	}
	return curves
}

// Saving returns how many times fewer evaluations, or less cost, a method needs
// than a baseline, to reach the worse of their two final scores.
func Saving(r *results.Results, method, baseline string) Estimate {
	if Scored(r) == 0 {
		return Estimate{math.NaN(), math.NaN(), math.NaN()}
	}
	ours, theirs, shares := unitCurves(r, method), unitCurves(r, baseline), spent(r)
	return bootstrap(len(ours), func(units []int) float64 { return saving(sumOf(ours, units), sumOf(theirs, units), shares) })
}

func sumOf(curves []curve, chosen []int) (sum curve) {
	for _, k := range chosen {
		for i, v := range &curves[k] {
			sum[i] += v
		}
	}
	return sum
}

func saving(method, baseline, shares curve) float64 {
	target := max(method[len(method)-1], baseline[len(baseline)-1])
	if math.IsInf(target, 1) {
		return math.NaN()
	}
	needs := func(c curve) float64 {
		return shares[slices.IndexFunc(c[:], func(v float64) bool { return v <= target })]
	}
	return needs(baseline) / needs(method)
}

// bootstrap estimates a statistic of n units, which it passes as indices. One unit gives no interval.
func bootstrap(n int, statistic func(units []int) float64) Estimate {
	const draws = 1000
	units, values, rng := make([]int, n), make([]float64, draws), core.Seed(0).Rand()
	for i := range units {
		units[i] = i
	}
	e := Estimate{Value: statistic(units), Low: math.NaN(), High: math.NaN()}
	if n < 2 || math.IsNaN(e.Value) {
		return e
	}
	for k := range values {
		for i := range units {
			units[i] = rng.IntN(n)
		}
		values[k] = statistic(units)
	}
	slices.Sort(values)
	e.Low, e.High = quantile(values, 0.025), quantile(values, 0.975)
	return e
}
