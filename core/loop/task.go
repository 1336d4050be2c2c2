package loop

import (
	"github.com/bolab-project/bolab/core"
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
	// Batch is the planned number of suggestions between one arrival of results and the next, or 0. It informs an optimizer.
	Batch int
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

// loss returns an outcome with the sign that makes lower better. It is its own inverse.
func (o Objective) loss(outcome float64) float64 {
	if o.Maximize {
		return 0 - outcome
	}
	return outcome + 0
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
