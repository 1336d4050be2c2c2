package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// FunctionRecords describes each test function in its default dimension and instance.
func FunctionRecords() (output.Records, error) {
	records := output.Records{Columns: []output.Column{
		{Name: "name"}, {Name: "dim"}, {Name: "dims"}, {Name: "bounds"}, {Name: "optimum", Digits: 6}, {Name: "summary"},
	}}
	for _, function := range benchmarks.Functions() {
		f := Function{Function: function.Name}
		p, err := f.resolve(yamlfile.Node{})
		if err != nil {
			return records, err
		}
		var bounds []string
		for _, pair := range f.Bounds {
			bounds = append(bounds, fmt.Sprintf("[%s, %s]", output.Text(pair[0], 0), output.Text(pair[1], 0)))
		}
		optimum := math.NaN()
		if p.Optimum != nil {
			optimum = p.Optimum.Value
		}
		records.Add(function.Name, f.Dim, function.Dims.String(), strings.Join(bounds, " "), optimum, function.Summary)
	}
	return records, nil
}

// Evaluate returns a test function's value at a point that a user typed, which
// may lie beyond its bounds. Unless the variant has a dimension, the point gives it.
func Evaluate(ctx context.Context, name string, variant benchmarks.Variant, point []string) (float64, error) {
	function, err := benchmarks.Lookup(name)
	if err != nil {
		return 0, err
	}
	x := make([]float64, len(point))
	for j, text := range point {
		if x[j], err = strconv.ParseFloat(text, 64); err != nil || math.IsNaN(x[j]) || math.IsInf(x[j], 0) {
			return 0, fmt.Errorf("%q is not a finite number; give each input as one argument, such as 0.5", text)
		}
	}
	variant.Dim = cmp.Or(variant.Dim, len(x))
	p, err := function.Problem(variant)
	if err != nil {
		return 0, err
	}
	result, err := p.Evaluate(ctx, x, 0)
	if err != nil {
		return 0, err
	}
	if result.Failure != "" {
		return 0, errors.New("at this point the " + result.Failure)
	}
	return result.Value[0], nil
}
