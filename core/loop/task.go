package loop

import (
	"errors"
	"fmt"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/search"
	"github.com/bolab-project/bolab/core/space"
)

// Task is what to optimise. Only Space is required.
type Task struct {
	Space *space.Space
	// Objectives defaults to one that is minimised.
	Objectives []Objective
	// Constraints names the constraints on outcomes. A trial gives a value for
	// each after those of the objectives, and meets it if that is at most 0.
	Constraints []string
	// Priors says where the user expects the best setting.
	Priors []Prior
	// Fidelity names the parameter, if any, that is the effort spent on a trial:
	// a float or an int on a log scale. Only results at its highest value count.
	Fidelity string
	// Costs reports that trials measure their own Cost.
	Costs bool
	Seed  core.Seed
	// Noisy allows a setting to be suggested more than once.
	Noisy bool
	// Verbatim lets an optimizer's proposal stand even if it repeats a trial,
	// so that a benchmark shows the method as it is.
	Verbatim bool
	// Budget is the planned number of suggestions, or 0. It informs the
	// method, and does not stop the loop.
	Budget int
	// CostBudget is like Budget, for the sum of the trials' costs.
	CostBudget float64
	// Initial, if not 0, replaces the method's starting points with this many
	// that depend on the seed alone, so that methods can share them.
	Initial int
	// Fallback makes Ask give a space-filling point, and a note of why, when
	// the method fails. Otherwise Ask returns the error.
	Fallback bool
}

// Objective is an outcome to optimise.
type Objective struct {
	Name     string
	Maximize bool
	// Reference is the value, for one of several objectives, beyond which a
	// result is of no use. If it is nil it is inferred from the results.
	Reference *float64
}

// Shape is what a method must cope with.
type Shape struct {
	Objectives                   int
	Constraints, Fidelity, Costs bool
}

// Shape returns the task's shape.
func (t Task) Shape() Shape {
	return Shape{Objectives: max(len(t.Objectives), 1), Constraints: len(t.Constraints) > 0, Fidelity: t.Fidelity != "", Costs: t.Costs}
}

// Prior is a belief about where a parameter's best value lies.
type Prior struct {
	Parameter string
	// Center is a value as a [space.Setting] holds it.
	Center float64
	// Confidence defaults to Medium.
	Confidence Confidence
}

// Confidence says how near to a prior's centre the best value is thought to be.
type Confidence string

// The levels of Confidence.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)

// loss returns an outcome with the sign that makes lower better. It is its own inverse.
func (o Objective) loss(outcome float64) float64 {
	if o.Maximize {
		return 0 - outcome
	}
	return outcome + 0
}

// Method is how to choose points: by a surrogate and an acquisition, by an
// optimizer, or with neither by the design alone. Zero options take their defaults.
type Method struct {
	Surrogate   core.Surrogate
	Acquisition core.Acquisition
	Optimizer   core.Optimizer

	// Design lays out the starting points.
	Design design.Kind
	// Initial is the number of starting points, towards which past results count.
	Initial int
	Search  search.Options
	// Batch says what to assume of pending trials.
	Batch Batch
	// TrustRegion keeps the search to a box around the best point, which
	// grows after successes and shrinks after failures.
	TrustRegion bool
}

// Batch names an outcome to assume for a pending trial.
type Batch string

// The kinds of Batch. The default is Believer for a surrogate that provides
// [core.Covariance], as its deviation then shrinks around a pending trial, and Liar for any other.
const (
	// Believer assumes the model's own prediction.
	Believer Batch = "believer"
	// Liar assumes the median result so far, or the prediction if that is worse.
	Liar Batch = "liar"
)

// Check reports why the method cannot work on a task with the given number of objectives.
func (m Method) Check(objectives int) error {
	switch {
	case m.Optimizer != nil && (m.Surrogate != nil || m.Acquisition != nil):
		return errors.New("a method has either an optimizer, or a surrogate and an acquisition")
	case (m.Surrogate == nil) != (m.Acquisition == nil):
		return errors.New("a surrogate and an acquisition must be given together")
	case m.Batch != "" && m.Batch != Believer && m.Batch != Liar:
		return fmt.Errorf("unknown batch %q; expected believer or liar", m.Batch)
	case min(m.Initial, m.Search.Samples, m.Search.Restarts, m.Search.Iterations) < 0:
		return errors.New("the method's counts must not be negative")
	case m.Surrogate == nil:
		return nil
	}
	return CheckPair(core.TraitsOf(m.Surrogate), core.TraitsOf(m.Acquisition), objectives)
}

// CheckPair reports why a surrogate and an acquisition cannot work together on the given number of objectives.
func CheckPair(surrogate, acquisition core.Traits, objectives int) error {
	if objectives > 1 {
		return fmt.Errorf("the acquisition handles one objective, not %d", objectives)
	}
	for _, need := range acquisition.Needs {
		if !surrogate.Has(need) {
			return fmt.Errorf("the acquisition needs the capability %q, which the surrogate does not provide", need)
		}
	}
	return nil
}

// defaultStart returns a design and its size. The size is small, as a model with
// sensible priors beats a blind design almost at once.
func defaultStart(s *space.Space) (design.Kind, int) {
	const mostValues = 16
	values := 0
	for _, column := range s.Columns() {
		if column.Kind == core.Choice {
			values = max(values, min(column.Levels, mostValues))
		}
	}
	if s.Candidates() != nil && values == 0 {
		// Random rows follow the table's density, which shows where its maker saw promise.
		return design.Random, 2
	}
	// One value of a choice says nothing of the others, so each is tried.
	return design.LatinHypercube, max(min(s.Dim()/2, 10), 5, values)
}
