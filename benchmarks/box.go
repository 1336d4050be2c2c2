package benchmarks

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
)

// Interval is a range of real numbers, with its ends.
type Interval struct{ Low, High float64 }

func (r Interval) width() float64 { return r.High - r.Low }

func (r Interval) contains(v float64) bool { return r.Low <= v && v <= r.High }

// reflect maps v into r, as if its ends were mirrors.
func (r Interval) reflect(v float64) float64 {
	if r.contains(v) {
		return v
	}
	return min(r.Low+math.Abs(math.Remainder(v-r.Low, 2*r.width())), r.High)
}

// box holds an interval per input.
type box []Interval

// box returns the bounds of a problem whose inputs are nothing but bounds.
func (p Problem) box() (box, error) {
	if p.Space.IsConstrained() || p.Space.Candidates() != nil {
		return nil, errors.New("the problem must have no constraints over parameters and no list of candidates")
	}
	var b box
	for j, input := range p.inputs() {
		if !p.Space.IsContinuous(j) || input.Log || input.When != "" {
			return nil, fmt.Errorf("parameter %q must be a plain float", input.Name)
		}
		b = append(b, Interval{input.Low, input.High})
	}
	return b, nil
}

// parameters returns a float for each interval, named by a prefix and a number from 1.
func (b box) parameters(prefix string) []space.Parameter {
	parameters := make([]space.Parameter, len(b))
	for j, r := range b {
		parameters[j] = space.Float(fmt.Sprint(prefix, j+1), r.Low, r.High)
	}
	return parameters
}

// contains reports whether b holds a setting's inputs.
func (b box) contains(x []float64) bool {
	return slices.EqualFunc(b, x[:len(b)], Interval.contains)
}

func (b box) encloses(inner box) bool {
	return slices.EqualFunc(b, inner, func(r, in Interval) bool { return r.contains(in.Low) && r.contains(in.High) })
}

// where returns the optimum with only the settings that pass keep, or nil if there are none.
func (o Optimum) where(keep func([]float64) bool) *Optimum {
	o.At = slices.DeleteFunc(slices.Clone(o.At), func(x space.Setting) bool { return !keep(x) })
	if len(o.At) == 0 {
		return nil
	}
	return &o
}

// moved returns the optimum with move applied to its settings.
func (o Optimum) moved(move func([]float64) []float64) Optimum {
	o.At = slices.Clone(o.At)
	for i, x := range o.At {
		o.At[i] = move(x)
	}
	return o
}
