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
	Dims    Dims
	// Instances is the number of its instances, which count from 1, or 0 if it has only one form.
	Instances int

	build func(dim, instance int) landscape
}

// Dims says how many inputs a function can have.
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

// Variant selects one form of a function. Its zero fields mean the usual one.
type Variant struct {
	Dim      int
	Instance int
	// Bounds holds one interval for all inputs, or one for each. The latter
	// also settles Dim.
	Bounds []Interval
}

// formula is a test function in one dimension and instance.
type formula = func(x []float64) float64

type landscape struct {
	formula formula
	domain  box
	optimum Optimum
}

// Functions returns every test function.
func Functions() []Function { return append(classics(), bbobFunctions()...) }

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

// Problem returns the problem of minimising a variant of f. Its parameters are
// named x1, x2 and so on, and its objective is named value. Under other bounds
// than the usual ones, the optimum is known only if they hold a known minimiser
// and cannot hold anything lower.
func (f Function) Problem(v Variant) (Problem, error) {
	if v.Dim == 0 && len(v.Bounds) > 1 {
		v.Dim = len(v.Bounds)
	}
	v.Dim = cmp.Or(v.Dim, f.Dims.Default)
	if err := f.check(v); err != nil {
		return Problem{}, err
	}
	land := f.build(v.Dim, cmp.Or(v.Instance, 1))
	bounds := land.domain
	if len(v.Bounds) > 0 {
		bounds = slices.Repeat(v.Bounds, v.Dim/len(v.Bounds))
	}
	s, err := bounds.space()
	if err != nil {
		return Problem{}, fmt.Errorf("the bounds of %s: %w", f.Name, err)
	}
	p := Problem{Space: s, Objectives: []Objective{{Name: "value"}}}
	p.Evaluator = func(_ context.Context, x space.Setting, _ core.Seed) (Result, error) {
		return Exact(land.formula(x)), nil
	}
	if land.optimum.Global || land.domain.encloses(bounds) {
		p.Optimum = land.optimum.where(bounds.contains)
	}
	return p, nil
}

func (f Function) check(v Variant) error {
	switch {
	case v.Dim < f.Dims.Min || v.Dim > f.Dims.Max || v.Dim%f.Dims.Step != 0:
		return fmt.Errorf("the dimension of %s must be %v, not %d", f.Name, f.Dims, v.Dim)
	case v.Instance != 0 && f.Instances == 0:
		return fmt.Errorf("%s has no instances; only the bbob functions do", f.Name)
	case v.Instance < 0 || v.Instance > f.Instances:
		return fmt.Errorf("the instance of %s must be 1 to %d, not %d", f.Name, f.Instances, v.Instance)
	case len(v.Bounds) > 1 && len(v.Bounds) != v.Dim:
		return fmt.Errorf("%s has %d inputs but %d pairs of bounds; give one pair, or one for each input", f.Name, v.Dim, len(v.Bounds))
	}
	return nil
}
