package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// FunctionRecords describes each test function in its usual form.
func FunctionRecords() (output.Records, error) {
	records := output.Records{Columns: []output.Column{
		{Name: "name"}, {Name: "dim"}, {Name: "dims"}, {Name: "bounds"}, {Name: "optimum", Digits: 6}, {Name: "features"}, {Name: "summary"},
	}}
	for _, function := range benchmarks.Functions() {
		f := Function{Function: function.Name}
		p, err := f.resolve(yamlfile.Node{})
		if err != nil {
			return records, err
		}
		bounds := []string{"mixed"}
		if !slices.ContainsFunc(p.Space.Parameters()[:f.Dim], func(input space.Parameter) bool { return input.Type != space.TypeFloat || input.Step > 0 }) {
			bounds = nil
			for _, pair := range f.Bounds {
				bounds = append(bounds, fmt.Sprintf("[%s, %s]", output.Text(pair[0], 0), output.Text(pair[1], 0)))
			}
		}
		records.Add(function.Name, f.Dim, function.Dims.String(), strings.Join(bounds, " "), p.Optimum.Value, features(function, p), function.Summary)
	}
	return records, nil
}

// features says what a function has beyond one objective.
func features(f benchmarks.Function, p benchmarks.Problem) string {
	var all []string
	if f.Objectives.Max > 1 {
		all = append(all, f.Objectives.String()+" objectives")
	}
	if n := len(p.Constraints); n == 1 {
		all = append(all, "1 constraint")
	} else if n > 1 {
		all = append(all, fmt.Sprint(n, " constraints"))
	}
	if p.Fidelity != "" {
		all = append(all, fmt.Sprintf("fidelity %v to %v", f.Fidelity.Low, f.Fidelity.High))
	}
	return strings.Join(all, ", ")
}

// Evaluate returns a test function's objectives and constraints at a point that a user typed,
// which may lie beyond its bounds. Unless the variant has a dimension, the point gives it.
func Evaluate(ctx context.Context, name string, variant benchmarks.Variant, point []string) ([]float64, error) {
	function, err := benchmarks.Lookup(name)
	if err != nil {
		return nil, err
	}
	if function.Fidelity == (benchmarks.Interval{}) {
		variant.Dim = cmp.Or(variant.Dim, len(point))
	}
	p, err := function.Problem(variant)
	if err != nil {
		return nil, err
	}
	x, err := parsePoint(p, point)
	if err != nil {
		return nil, err
	}
	result, err := p.Evaluate(ctx, x, 0)
	if err == nil && result.Failure != "" {
		err = errors.New("at this point the " + result.Failure)
	}
	return result.Value, err
}

func parsePoint(p benchmarks.Problem, point []string) (x space.Setting, err error) {
	if n := p.Space.Dim(); len(point) != n {
		return nil, fmt.Errorf("the problem has %d inputs, but %d were given; they are %.200s", n, len(point), strings.Join(p.Space.Names(), ", "))
	}
	x = make(space.Setting, len(point))
	for j, text := range point {
		if name := p.Space.Parameters()[j].Name; p.Space.IsText(j) {
			if x[j], err = p.Space.Parse(j, text); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		} else if x[j], err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(x[j]) || math.IsInf(x[j], 0) {
			return nil, fmt.Errorf("%q is not a finite number; give each input as one argument, such as 0.5", text)
		} else if fidelity := p.Space.Parameters()[j]; name == p.Fidelity && !p.Space.Contains(j, x[j]) {
			return nil, fmt.Errorf("the last input is the fidelity, a whole number from %v to %v, not %s", fidelity.Low, fidelity.High, text)
		}
	}
	return x, nil
}
