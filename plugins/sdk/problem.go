package sdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/spelling"
)

// Evaluator is a problem to optimise.
type Evaluator interface {
	// Declare returns the problem's parameters and objectives. They depend on
	// its options alone.
	Declare(ctx context.Context) (Declaration, error)
	// Evaluate measures one setting, which holds a value per parameter. An
	// error ends the run; a setting that has no result gives a Failure instead.
	Evaluate(ctx context.Context, setting []Value, seed core.Seed) (Result, error)
}

// Declaration says what a problem takes and gives.
type Declaration struct {
	Parameters []Parameter
	Objectives []Objective
	// Constraints names the constraints on outcomes, which are met at or below 0.
	Constraints []string
	// Fidelity names the parameter, if any, that is the effort spent on an
	// evaluation: a Float or an Int above 0. Only results at its High count.
	Fidelity string
	// Costs reports that results have a Cost.
	Costs bool
	// Optimum is the best value among the results that are feasible and at the highest
	// fidelity or, with several objectives, their hypervolume. It is nil if it is unknown.
	Optimum *float64
}

// ParameterType says what values a parameter takes.
type ParameterType string

// The types of parameter.
const (
	Float   ParameterType = "float"
	Int     ParameterType = "int"
	Ordinal ParameterType = "ordinal"
	Choice  ParameterType = "choice"
)

// IsText reports whether the type's values are texts, not numbers.
func (t ParameterType) IsText() bool { return t == Ordinal || t == Choice }

// Parameter has the fields of a parameter in a study file.
type Parameter struct {
	Name string
	Type ParameterType
	// Low, High, Step and Log describe a Float or an Int. A Step of 0 means none.
	Low, High, Step float64
	Log             bool
	// Values lists those of an Ordinal, in order, or of a Choice.
	Values []string
	// When is the condition under which the parameter applies, or empty for always.
	When string
}

// Objective is something that a problem measures.
type Objective struct {
	Name     string
	Maximize bool
	// Reference is the value, for one of several objectives, beyond which a result adds no hypervolume.
	Reference *float64
}

// Value is one parameter's part of a setting.
type Value struct {
	Number   float64 // of a Float or an Int
	Text     string  // of an Ordinal or a Choice
	Inactive bool    // the parameter does not apply
}

// Result is what came of evaluating a setting.
type Result struct {
	// Values holds a value per objective and then per constraint, unless the trial failed.
	// That of a constraint is NaN if it could not be measured.
	Values []float64
	// Failure says why the setting has no result, or is empty.
	Failure string
	// Cost is what the evaluation cost, if the problem declares Costs. It is
	// above 0, except that a failure may leave it out. With a fidelity it is the
	// cost from scratch, of which a trial that continues another pays its share.
	Cost float64
}

// Outcomes returns the names of a result's values.
func (d Declaration) Outcomes() []string {
	var names []string
	for _, o := range d.Objectives {
		names = append(names, o.Name)
	}
	return append(names, d.Constraints...)
}

// CheckResult reports the first way in which r is not a result of the problem.
func (d Declaration) CheckResult(r Result) error {
	failed := r.Failure != ""
	switch want := len(d.Objectives) + len(d.Constraints); {
	case !failed && len(r.Values) != want:
		return fmt.Errorf("the result has %d values, want %d: %s", len(r.Values), want, strings.Join(d.Outcomes(), ", "))
	case !d.Costs && r.Cost != 0:
		return errors.New("the result has a cost, but the problem declares none")
	case d.Costs && (!isFinite(r.Cost) || r.Cost < 0 || r.Cost == 0 && !failed):
		return fmt.Errorf("the cost is %v, want a positive number", r.Cost)
	}
	return nil
}

// Check reports the first fault in the outline of d. Ranges and conditions are
// checked by whoever makes a search space of them.
func (d Declaration) Check() error {
	switch {
	case len(d.Parameters) == 0:
		return errors.New("the problem declares no parameter")
	case len(d.Objectives) == 0:
		return errors.New("the problem declares no objective")
	case d.Optimum != nil && len(d.Objectives) > 1 && slices.ContainsFunc(d.Objectives, func(o Objective) bool { return o.Reference == nil }):
		return errors.New("the optimum of several objectives is a hypervolume, for which each needs a reference")
	case d.Optimum != nil && !isFinite(*d.Optimum):
		return fmt.Errorf("the optimum is %v, want a finite number", *d.Optimum)
	}
	types := []string{string(Float), string(Int), string(Ordinal), string(Choice)}
	var names []string
	for _, p := range d.Parameters {
		if kind := string(p.Type); !slices.Contains(types, kind) {
			return fmt.Errorf("parameter %s has the unknown type %q%s", p.Name, kind, spelling.Hint(kind, types))
		}
		names = append(names, p.Name)
	}
	names = append(names, d.Outcomes()...)
	for i, name := range names {
		if name == "" || slices.Contains(names[:i], name) {
			return fmt.Errorf("the parameter or outcome name %q is empty or used twice", name)
		}
	}
	return cmp.Or(d.checkReferences(), d.checkFidelity(names[:len(d.Parameters)]))
}

func (d Declaration) checkReferences() error {
	for _, o := range d.Objectives {
		switch {
		case o.Reference == nil:
		case len(d.Objectives) == 1:
			return fmt.Errorf("%s has a reference, which only one of several objectives can have", o.Name)
		case !isFinite(*o.Reference):
			return fmt.Errorf("the reference of %s is %v, want a finite number", o.Name, *o.Reference)
		}
	}
	return nil
}

func (d Declaration) checkFidelity(parameters []string) error {
	if d.Fidelity == "" {
		return nil
	}
	j := slices.Index(parameters, d.Fidelity)
	if j < 0 {
		return fmt.Errorf("the fidelity %q is no parameter%s", d.Fidelity, spelling.Hint(d.Fidelity, parameters))
	}
	switch p := d.Parameters[j]; {
	case len(parameters) == 1:
		return fmt.Errorf("the problem has no parameter but its fidelity %s", p.Name)
	case p.Type.IsText() || p.Low <= 0 || p.High <= p.Low || p.Step != 0 || p.When != "":
		return fmt.Errorf("the fidelity %s must be a float or an int with 0 < low < high, and without a step or a condition", p.Name)
	}
	return nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
