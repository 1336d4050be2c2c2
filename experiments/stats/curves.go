package stats

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/significance"
)

// Curve holds an estimate at each moment of an [Axis]. On an axis of time it
// ends with the method's longest run.
type Curve []Estimate

// exact returns an estimate that has no interval.
func exact(value float64) Estimate { return Estimate{value, math.NaN(), math.NaN()} }

// outcome returns the function that gives a run's loss on a problem: its regret if the optimum is known.
func outcome(p results.Problem) func(best, regret float64) float64 {
	if p.Optimum != nil {
		return func(_, regret float64) float64 { return loss(regret, false) }
	}
	return func(best, _ float64) float64 { return loss(best, p.Maximize()) }
}

// MedianCurve returns the median over seeds of a method's regret on a problem
// or, if the optimum is unknown, of its best value. It passes over missing runs.
//
// A median that falls among runs with no value is NaN, and such an end of the
// bootstrap interval is infinite. One run gives no interval.
func MedianCurve(r *results.Results, method string, p results.Problem, axis Axis) Curve {
	runs := present(r, method, p)
	if len(runs) == 0 {
		return nil
	}
	axis = axis.until(runs)
	losses := make([][]float64, len(runs))
	for k, run := range runs {
		losses[k] = axis.read(run, p, outcome(p))
	}
	low, high := significance.MedianBounds(len(runs))
	medians := make(Curve, len(axis.Xs))
	for i := range medians {
		sorted := column(losses, i)
		slices.Sort(sorted)
		e := exact(quantile(sorted, 0.5))
		if len(runs) > 1 {
			e.Low, e.High = sorted[low], sorted[high]
		}
		if p.Optimum == nil && p.Maximize() {
			e = Estimate{0 - e.Value, 0 - e.High, 0 - e.Low}
		}
		medians[i] = e
	}
	return medians
}

// ScoredProblems returns the problems that count towards a score.
func ScoredProblems(r *results.Results) []results.Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems), func(p results.Problem) bool { return p.Optimum == nil })
}

// ScoreDesign says what the intervals of [ScoreCurve] resample.
func ScoreDesign(r *results.Results) Design { return designFor(r, ScoredProblems(r), Seeds) }

// ScoreCurve returns a method's score, which is NaN while one of its runs has
// no value, with a percentile bootstrap interval. Some optimum must be known.
func ScoreCurve(r *results.Results, method string, d Design, axis Axis) Curve {
	problems := ScoredProblems(r)
	if axis = axis.until(present(r, method, problems...)); len(axis.Xs) == 0 {
		return nil
	}
	blocks, total := zeros(d.Blocks, len(axis.Xs)), make([]float64, len(axis.Xs))
	for i, p := range problems {
		for k, run := range r.Runs(method, p.Name) {
			logs := axis.read(run, p, logRegret)
			addTo(blocks[d.blockOf(i, k)], logs)
			addTo(total, logs)
		}
	}
	score := func(sum float64) float64 { return max(math.Exp(sum/float64(len(problems)*r.Seeds.Count)), Floor) }
	scores, totals := make(Curve, len(total)), resampledTotals(blocks)
	for i, sum := range total {
		if math.IsInf(sum, 1) {
			scores[i] = exact(math.NaN())
		} else if scores[i] = exact(score(sum)); d.Blocks > 1 {
			sorted := column(totals, i)
			slices.Sort(sorted)
			scores[i].Low, scores[i].High = score(quantile(sorted, significance.Level/2)), score(quantile(sorted, 1-significance.Level/2))
		}
	}
	return scores
}

// Resamples is the number of them behind an interval of [ScoreCurve].
const Resamples = 1000

// resampledTotals draws as many rows as there are, with replacement, and adds
// them up, once for each resample. Every call makes the same draws.
func resampledTotals(rows [][]float64) [][]float64 {
	totals, rng := zeros(Resamples, len(rows[0])), core.Seed(0).Rand()
	for _, total := range totals {
		for range rows {
			addTo(total, rows[rng.IntN(len(rows))])
		}
	}
	return totals
}

// RankCurves returns each method's mean place among the runs with the same problem and seed.
func RankCurves(r *results.Results, axis Axis) []Curve {
	sums, losses := zeros(len(axis.Xs), len(r.Methods)), make([][]float64, len(r.Methods))
	for _, p := range r.Problems {
		for k := range r.Seeds.Count {
			for m, method := range r.Methods {
				losses[m] = axis.read(r.Runs(method.Name, p.Name)[k], p, func(best, _ float64) float64 { return loss(best, p.Maximize()) })
			}
			for i := range sums {
				places, _ := significance.Ranks(column(losses, i))
				addTo(sums[i], places)
			}
		}
	}
	curves := make([]Curve, len(r.Methods))
	for m := range curves {
		for _, sum := range column(sums, m) {
			curves[m] = append(curves[m], exact(sum/float64(len(r.Problems)*r.Seeds.Count)))
		}
	}
	return curves
}
