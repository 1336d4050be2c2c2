package trace

import (
	"math"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// Trace is the record of a run. Lower values are better.
type Trace struct {
	// Function is the test function's name, and Summary says what it is like.
	Function, Summary string
	Inputs            []space.Parameter
	// Optimum is the function's lowest feasible value, or NaN if that is unknown.
	Optimum float64
	// Constrained reports that results can be infeasible, and that scores are weighted by the chance that they are not.
	Constrained bool
	// Noise is the standard deviation of an observation.
	Noise float64
	Seed  int

	// Surrogate and Acquisition name the method's parts, with the options that were given.
	Surrogate, Acquisition string
	// Driver is the acquisition that made the choices.
	Driver Acquisition
	// Betas holds UCB's values of β in ascending order. Beta is the index of the run's, or else of the default.
	Betas []float64
	Beta  int

	// Grid holds Side settings along each input, from bound to bound. The first input varies fastest.
	Grid []space.Setting
	Side int
	// Truth holds the noise-free result at each setting of the grid.
	Truth []Result
	// Start holds the results at the starting points.
	Start []Result
	Steps []Step
}

// Acquisition tells apart those of a trace.
type Acquisition int

// The acquisitions. A trace has an Other only if that is its Driver.
const (
	PI Acquisition = iota
	EI
	UCB
	Other
)

// Result is what came of evaluating a setting.
type Result struct {
	At       space.Setting
	Value    float64
	Feasible bool
}

// Step is one round of fit, choose and evaluate.
type Step struct {
	// Model is nil if the results were all equal, so that the step filled a gap.
	Model  *Model
	Result Result
	// Note tells of an approximation, and is usually empty.
	Note string
}

// Model is a fitted surrogate in the function's units, and what acquisitions made of it.
type Model struct {
	// Mean holds the model's mean on the grid, and Low and High the ends of its 95% band.
	// Undoing a warp turns a mean into a median.
	Mean, Low, High []float64
	// Expected holds the ends of the band at the point that the run chose.
	Expected [2]float64
	// Best is the value to improve on, or NaN while no result is feasible.
	Best float64
	// Unit is the size of one unit of a score, or NaN if the model has a warp.
	Unit float64

	verdicts map[seat]Verdict
}

// Verdict is an acquisition's scores on the grid, and its choice.
type Verdict struct {
	loop.Verdict
	// Bound holds UCB's μ − √β·σ on the grid, and Hope the same at its choice.
	// Bound is nil for other acquisitions, and under constraints.
	Bound []float64
	Hope  float64
}

// IsWarped reports whether the model predicts a transformation of the function.
func (m *Model) IsWarped() bool { return math.IsNaN(m.Unit) }

// Verdict returns that of an acquisition. beta is an index into [Trace.Betas], which only UCB heeds.
func (m *Model) Verdict(a Acquisition, beta int) Verdict {
	if a != UCB {
		beta = 0
	}
	return m.verdicts[seat{a, beta}]
}

// Known returns the results that there were before a step.
func (t *Trace) Known(step int) []Result {
	known := append([]Result(nil), t.Start...)
	for _, s := range t.Steps[:step] {
		known = append(known, s.Result)
	}
	return known
}
