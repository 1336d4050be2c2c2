package stats

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
)

// Axis holds the moments at which curves look at runs.
type Axis struct {
	// Unit is "evaluations", "cost", [Percent], or that of a [Timer].
	Unit string
	// Xs is in ascending order.
	Xs []float64
	// timer is nil on an axis of progress.
	timer *Timer
}

// Percent is the unit of an axis over problems whose budgets differ.
const Percent = "percent"

// axisSteps is about as many moments as a plot can show.
const axisSteps = 100

// ByProgress returns an axis up to the problems' horizons.
func ByProgress(problems ...results.Problem) Axis {
	a, end := Axis{Unit: problems[0].Unit()}, problems[0].Horizon()
	if slices.ContainsFunc(problems, func(p results.Problem) bool { return p.Unit() != a.Unit || p.Horizon() != end }) {
		a.Unit, end = Percent, 100
	}
	if a.Unit != "cost" {
		a.Xs = wholeSteps(int(end))
		return a
	}
	for i := range axisSteps {
		a.Xs = append(a.Xs, end*(float64(i+1)/axisSteps))
	}
	return a
}

// wholeSteps spreads whole numbers evenly from 1 to last.
func wholeSteps(last int) []float64 {
	xs := make([]float64, min(last, axisSteps))
	for i := range xs {
		xs[i] = float64(1 + i*(last-1)/max(len(xs)-1, 1))
	}
	return xs
}

// progress converts x into a problem's own unit.
func (a Axis) progress(p results.Problem, x float64) float64 {
	if a.Unit == Percent {
		return x * p.Horizon() / 100
	}
	return x
}

// Timer is a way to tell the time in a run.
type Timer struct {
	Unit string
	// next returns the time at which a trial ended, given that of the one before.
	next func(before float64, t *results.Trial) float64
	// moment returns the time at a share of an axis, from 0 to 1.
	moment func(first, last, share float64) float64
}

// WallTime counts the seconds that the method and the problem took. Its axes go in equal ratios.
func WallTime() Timer {
	return Timer{
		Unit:   "seconds",
		next:   func(before float64, t *results.Trial) float64 { return before + t.Suggesting + t.Evaluating },
		moment: func(first, last, share float64) float64 { return last * math.Pow(first/last, 1-share) },
	}
}

// VirtualTime reads the clock of an experiment with workers. Its axes go in equal steps.
func VirtualTime() Timer {
	return Timer{
		Unit:   "clock",
		next:   func(_ float64, t *results.Trial) float64 { return t.Clock },
		moment: func(first, last, share float64) float64 { return last - (1-share)*(last-first) },
	}
}

// span returns the times at which the first and the last trial of some runs ended.
func (t Timer) span(runs []*results.Run) (first, last float64) {
	first = math.Inf(1)
	for _, run := range runs {
		now := 0.0
		for i := range run.Trials {
			if now = t.next(now, &run.Trials[i]); now > 0 {
				first, last = min(first, now), max(last, now)
			}
		}
	}
	return first, last
}

// Axis returns one over the times of all the runs on some problems.
// It is empty if no time passed in them.
func (t Timer) Axis(r *results.Results, problems ...results.Problem) Axis {
	var runs []*results.Run
	for _, m := range r.Methods {
		runs = append(runs, present(r, m.Name, problems...)...)
	}
	a := Axis{Unit: t.Unit, timer: &t}
	if first, last := t.span(runs); last > 0 {
		for i := range axisSteps {
			a.Xs = append(a.Xs, t.moment(first, last, float64(i)/(axisSteps-1)))
		}
	}
	return a
}

// present returns a method's runs on some problems, less those that are missing.
func present(r *results.Results, method string, problems ...results.Problem) (runs []*results.Run) {
	for _, p := range problems {
		runs = append(runs, r.Runs(method, p.Name)...)
	}
	return slices.DeleteFunc(runs, func(run *results.Run) bool { return run == nil })
}

// until returns the axis up to the moment by which some runs have all ended.
func (a Axis) until(runs []*results.Run) Axis {
	if a.timer != nil {
		_, last := a.timer.span(runs)
		end, _ := slices.BinarySearch(a.Xs, last)
		a.Xs = a.Xs[:min(end+1, len(a.Xs))]
	}
	return a
}

// read returns a figure of a run's best value and regret at each moment.
func (a Axis) read(run *results.Run, p results.Problem, figure func(best, regret float64) float64) []float64 {
	figures, ended, now := make([]float64, len(a.Xs)), 0, 0.0
	for i, x := range a.Xs {
		if a.timer == nil {
			figures[i] = figure(run.At(a.progress(p, x)))
			continue
		}
		for ; ended < len(run.Trials) && a.timer.next(now, &run.Trials[ended]) <= x; ended++ {
			now = a.timer.next(now, &run.Trials[ended])
		}
		figures[i] = figure(run.After(ended))
	}
	return figures
}
