package stats

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
)

// Target is a level on a problem, with how soon each run got there.
type Target struct {
	Problem results.Problem
	// Level is a regret if the optimum is known, and otherwise a value. It is NaN if no run has one.
	Level float64
	// arrivals holds the progress of each run when it first met the level, or infinity, by method and seed.
	arrivals [][]float64
}

// TargetOn sets the level that half of all the runs on a problem meet at their
// end, or all that have a value if those are fewer. A regret is at least [Floor].
func TargetOn(r *results.Results, p results.Problem) Target {
	lossOf := outcome(p)
	finals := slices.Concat(finalFigures(r, p, lossOf)...)
	slices.Sort(finals)
	valued, _ := slices.BinarySearch(finals, math.Inf(1))
	level := math.NaN()
	if valued > 0 {
		level = finals[min((len(finals)-1)/2, valued-1)]
	}
	if p.Optimum != nil {
		level = max(level, Floor)
	}
	t := Target{Problem: p, Level: level, arrivals: zeros(len(r.Methods), r.Seeds.Count)}
	if p.Optimum == nil && p.Maximize() {
		t.Level = 0 - level
	}
	for m, method := range r.Methods {
		for k, run := range r.Runs(method.Name, p.Name) {
			t.arrivals[m][k] = arrival(run, p, func(progress float64) bool { return lossOf(run.At(progress)) <= level })
		}
	}
	return t
}

// arrival returns the first progress, within the horizon, at which a run has met a level.
func arrival(run *results.Run, p results.Problem, met func(progress float64) bool) float64 {
	for i := range run.Trials {
		progress := float64(i + 1)
		if p.Cost > 0 {
			progress = run.Trials[i].Spent
		}
		if progress = min(progress, p.Horizon()); met(progress) {
			return progress
		}
	}
	return math.Inf(1)
}

// Effort is what a method needed to meet a target, in the problem's unit.
type Effort struct {
	Reached int
	// Median is NaN unless more than half of the runs met the target.
	Median float64
	// Expected is the expected running time: the progress of all the runs, with the
	// whole budget for each that missed, per run that met the target. It is NaN if none did.
	Expected float64
}

// Effort returns that of the method with index m.
func (t Target) Effort(m int) Effort {
	sorted := slices.Sorted(slices.Values(t.arrivals[m]))
	e := Effort{Median: quantile(sorted, 0.5), Expected: math.NaN()}
	if e.Reached, _ = slices.BinarySearch(sorted, math.Inf(1)); e.Reached > 0 {
		total := 0.0
		for _, progress := range sorted {
			total += min(progress, t.Problem.Horizon())
		}
		e.Expected = total / float64(e.Reached)
	}
	return e
}

// ReachedCurve returns the percentage of the runs of method m that have met their targets, on an axis of progress.
func ReachedCurve(targets []Target, m int, axis Axis) Curve {
	shares := make(Curve, len(axis.Xs))
	for i, x := range axis.Xs {
		reached, runs := 0, 0
		for _, t := range targets {
			for _, progress := range t.arrivals[m] {
				if runs++; progress <= axis.progress(t.Problem, x) {
					reached++
				}
			}
		}
		shares[i] = exact(100 * float64(reached) / float64(runs))
	}
	return shares
}
