package stats

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
)

// Overhead describes the seconds that a method took for a suggestion. All are NaN if it made none.
type Overhead struct {
	Mean, Median, Percentile95, Longest float64
	// Share is the method's part of the time that it and the problems took.
	Share float64
}

// OverheadOf returns a method's overhead on all the problems. It passes over missing runs.
func OverheadOf(r *results.Results, method string) Overhead {
	var seconds []float64
	var own, problems float64
	for _, run := range present(r, method, r.Problems...) {
		suggesting, evaluating := run.Times()
		own, problems = own+suggesting, problems+evaluating
		for i := range run.Trials {
			seconds = append(seconds, run.Trials[i].Suggesting)
		}
	}
	if len(seconds) == 0 {
		seconds, own = []float64{math.NaN()}, math.NaN()
	}
	slices.Sort(seconds)
	return Overhead{own / float64(len(seconds)), quantile(seconds, 0.5), quantile(seconds, 0.95), quantile(seconds, 1), own / (own + problems)}
}

// OverheadCurves returns the median seconds that each method took for its nth
// suggestion, over the runs that got so far. It passes over missing runs.
func OverheadCurves(r *results.Results) (Axis, []Curve) {
	longest := 0
	for _, run := range r.All() {
		longest = max(longest, len(run.Trials))
	}
	axis, curves := Axis{Unit: "evaluations", Xs: wholeSteps(longest)}, make([]Curve, len(r.Methods))
	for m, method := range r.Methods {
		runs := present(r, method.Name, r.Problems...)
		for _, x := range axis.Xs {
			if runs = slices.DeleteFunc(runs, func(run *results.Run) bool { return len(run.Trials) < int(x) }); len(runs) == 0 {
				break
			}
			seconds := make([]float64, len(runs))
			for k, run := range runs {
				seconds[k] = run.Trials[int(x)-1].Suggesting
			}
			slices.Sort(seconds)
			curves[m] = append(curves[m], exact(quantile(seconds, 0.5)))
		}
	}
	return axis, curves
}
