package sdk

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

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
	// Optimum is the best value of a single objective, or nil if it is unknown.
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
}

// Value is one parameter's part of a setting.
type Value struct {
	Number   float64 // of a Float or an Int
	Text     string  // of an Ordinal or a Choice
	Inactive bool    // the parameter does not apply
}

// Result is what came of evaluating a setting.
type Result struct {
	// Values holds a value per objective, unless the trial failed.
	Values []float64
	// Failure says why the setting has no result, or is empty.
	Failure string
}

// Check reports the first fault in the outline of d. Ranges and conditions are
// checked by whoever makes a search space of them.
func (d Declaration) Check() error {
	switch {
	case len(d.Parameters) == 0:
		return errors.New("the problem declares no parameter")
	case len(d.Objectives) == 0:
		return errors.New("the problem declares no objective")
	case d.Optimum != nil && len(d.Objectives) > 1:
		return errors.New("a problem with several objectives cannot declare an optimum")
	case d.Optimum != nil && (math.IsNaN(*d.Optimum) || math.IsInf(*d.Optimum, 0)):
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
	for _, o := range d.Objectives {
		names = append(names, o.Name)
	}
	for i, name := range names {
		if name == "" || slices.Contains(names[:i], name) {
			return fmt.Errorf("the parameter or objective name %q is empty or used twice", name)
		}
	}
	return nil
}
