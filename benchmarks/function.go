package benchmarks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/spelling"
)

// Function is a test function to minimise, in all its dimensions and instances.
type Function struct {
	Name string
	// Summary says in a few words what its landscape is like.
	Summary string
	// Dims counts its inputs, less any fidelity, and Objectives its objectives.
	Dims, Objectives Dims
	// Fidelity is the usual range of its fidelity, or zero if it has none.
	Fidelity Interval
	// Instances is the number of its instances, which count from 1, or 0 if it has only one form.
	Instances int

	// build is given a variant with its defaults filled in.
	build func(Variant) landscape
}

// Dims says how many inputs, or objectives, a function can have.
type Dims struct {
	Default, Min, Max int
	// Step divides every allowed number.
	Step int
}

// String describes the allowed numbers, as in "2" or "2 to 100".
func (d Dims) String() string {
	switch {
	case d.Min == d.Max:
		return fmt.Sprint(d.Min)
	case d.Step > 1:
		return fmt.Sprintf("%d to %d in steps of %d", d.Min, d.Max, d.Step)
	default:
		return fmt.Sprintf("%d to %d", d.Min, d.Max)
	}
}

func (d Dims) allows(n int) bool { return d.Min <= n && n <= d.Max && n%d.Step == 0 }

// Variant selects one form of a function. Its zero fields mean the usual one.
type Variant struct {
	Dim        int
	Instance   int
	Objectives int
	// Fidelity is a range of whole numbers.
	Fidelity Interval
	// Bounds holds one interval for all inputs, or one for each. The latter
	// also settles Dim.
	Bounds []Interval
}

// formula is a test function in one dimension and instance.
type formula = func(x []float64) float64

// landscape is a test function in one variant.
type landscape struct {
	// outcomes gives the objectives, and then the constraints.
	outcomes    mapping
	constraints int
	// references has a value for each of several objectives.
	references []float64
	// The inputs are the floats of domain, or else the parameters.
	domain     box
	parameters []space.Parameter
	optimum    Optimum
}

// single returns the outcomes of a function with one objective and no constraint.
func single(f formula) mapping {
	return func(x []float64) []float64 { return []float64{f(x)} }
}

// fixed returns a function that has only one form.
func fixed(name, summary string, land landscape) Function {
	return Function{
		Name: name, Summary: summary, Dims: exactly(len(land.domain) + len(land.parameters)), Objectives: exactly(max(len(land.references), 1)),
		build: func(Variant) landscape { return land },
	}
}

// Functions returns every test function.
func Functions() []Function {
	classics := classics()
	return slices.Concat(classics, constrainedFunctions(), multiObjectiveFunctions(), multiFidelityFunctions(classics), mixedFunctions(), bbobFunctions())
}

// Lookup returns the named test function.
func Lookup(name string) (Function, error) {
	var names []string
	for _, f := range Functions() {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Function{}, fmt.Errorf("unknown function %q%s", name, spelling.Hint(name, names))
}

// Problem returns the problem of minimising a variant of f. Its objective is
// named value, several are f1, f2 and so on, and its constraints c1, c2 and so on.
// Under other bounds than the usual ones, the optimum is known only if they hold
// a known minimiser and cannot hold anything lower.
func (f Function) Problem(v Variant) (Problem, error) {
	if v.Dim == 0 && len(v.Bounds) > 1 {
		v.Dim = len(v.Bounds)
	}
	v.Dim, v.Objectives = cmp.Or(v.Dim, f.Dims.Default), cmp.Or(v.Objectives, f.Objectives.Default)
	v.Fidelity = Interval{cmp.Or(v.Fidelity.Low, f.Fidelity.Low), cmp.Or(v.Fidelity.High, f.Fidelity.High)}
	if err := f.check(v); err != nil {
		return Problem{}, err
	}
	v.Instance = max(v.Instance, 1)
	land := f.build(v)
	p, parameters := land.problem(), land.parameters
	switch {
	case parameters == nil && len(v.Bounds) == 0:
		parameters = land.domain.parameters("x")
	case parameters == nil:
		bounds := box(slices.Repeat(v.Bounds, v.Dim/len(v.Bounds)))
		parameters, p.Optimum = bounds.parameters("x"), land.optimumWithin(bounds)
	case len(v.Bounds) > 0:
		return Problem{}, fmt.Errorf("the bounds of %s cannot be changed, as its inputs are not all plain floats", f.Name)
	}
	if f.Fidelity != (Interval{}) {
		p.Fidelity = "fidelity"
		parameters = append(parameters, space.Parameter{Name: p.Fidelity, Type: space.TypeInt, Low: v.Fidelity.Low, High: v.Fidelity.High, Log: true})
	}
	var err error
	if p.Space, err = space.New(parameters...); err != nil {
		return Problem{}, fmt.Errorf("the bounds of %s: %w", f.Name, err)
	}
	return p, nil
}

// problem returns all of the problem but its space.
func (land landscape) problem() Problem {
	p := Problem{Optimum: &land.optimum}
	for k, reference := range land.references {
		p.Objectives = append(p.Objectives, Objective{Name: fmt.Sprint("f", k+1), Reference: &reference})
	}
	if p.Objectives == nil {
		p.Objectives = []Objective{{Name: "value"}}
	}
	for k := range land.constraints {
		p.Constraints = append(p.Constraints, fmt.Sprint("c", k+1))
	}
	p.Evaluator = func(_ context.Context, x space.Setting, _ core.Seed) (Result, error) {
		return Exact(land.outcomes(x)...), nil
	}
	return p
}

func (land landscape) optimumWithin(bounds box) *Optimum {
	switch {
	case slices.Equal(bounds, land.domain):
		return &land.optimum
	case land.optimum.Global || land.domain.encloses(bounds):
		return land.optimum.where(bounds.contains)
	}
	return nil
}

func (f Function) check(v Variant) error {
	switch {
	case !f.Dims.allows(v.Dim):
		return fmt.Errorf("the dimension of %s must be %v, not %d", f.Name, f.Dims, v.Dim)
	case !f.Objectives.allows(v.Objectives):
		return fmt.Errorf("the number of objectives of %s must be %v, not %d", f.Name, f.Objectives, v.Objectives)
	case v.Dim < v.Objectives:
		return fmt.Errorf("with %d objectives the dimension of %s must be at least %[1]d, not %[3]d", v.Objectives, f.Name, v.Dim)
	case v.Instance != 0 && f.Instances == 0:
		return fmt.Errorf("%s has no instances; only the bbob functions do", f.Name)
	case v.Instance < 0 || v.Instance > f.Instances:
		return fmt.Errorf("the instance of %s must be 1 to %d, not %d", f.Name, f.Instances, v.Instance)
	case len(v.Bounds) > 1 && len(v.Bounds) != v.Dim:
		return fmt.Errorf("%s has %d inputs but %d pairs of bounds; give one pair, or one for each input", f.Name, v.Dim, len(v.Bounds))
	case v.Fidelity == f.Fidelity:
	case f.Fidelity == Interval{}:
		return fmt.Errorf("%s has no fidelity; only the functions whose names end in _mf do", f.Name)
	case !(1 <= v.Fidelity.Low && v.Fidelity.Low < v.Fidelity.High):
		return fmt.Errorf("the fidelity must go from at least 1 to a higher number, not from %v to %v", v.Fidelity.Low, v.Fidelity.High)
	}
	return nil
}
