package lbfgs

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/internal/linalg"
)

// Problem is a function to maximise within a box.
type Problem struct {
	// Func returns the value at x and stores its gradient in slope. Where it
	// is undefined it returns -Inf.
	Func      func(x, slope []float64) float64
	Low, High []float64
	// Scales holds each coordinate's natural size, best taken as 1/√curvature.
	Scales []float64
	// Tolerance is a gain that is too small to pursue.
	Tolerance float64
	// Evaluations limits the calls of Func.
	Evaluations int
}

// Maximize improves x in place, and returns its value.
func Maximize(p Problem, x []float64) float64 {
	p.clamp(x)
	slope, next, nextSlope := make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
	value := p.evaluate(x, slope)
	var memory Memory
	for left := p.Evaluations - 1; left > 0 && !math.IsInf(value, -1); {
		direction := memory.Direction(slope, p.Scales)
		promise := linalg.Dot(direction, slope)
		if !(promise > p.Tolerance) {
			break
		}
		// No coordinate moves by more than 1, beyond which the curvature is anyone's guess.
		t, nextValue := min(1, 1/floats.Norm(direction, math.Inf(1))), math.Inf(-1)
		for left > 0 && t*promise > p.Tolerance/4 {
			p.clamp(floats.AddScaledTo(next, x, t, direction))
			left--
			if nextValue = p.evaluate(next, nextSlope); nextValue > value {
				break
			}
			// Go to the top of the parabola that fits what is known.
			t *= max(0.1, 0.5*t*promise/(t*promise+value-nextValue))
		}
		if !(nextValue > value) {
			break
		}
		memory.Remember(x, next, slope, nextSlope)
		copy(x, next)
		value, slope = nextValue, slices.Clone(nextSlope)
	}
	return value
}

// evaluate calls Func, and clears the slope wherever it points out of the box.
func (p Problem) evaluate(x, slope []float64) float64 {
	value := p.Func(x, slope)
	if math.IsNaN(value) {
		return math.Inf(-1)
	}
	for j, g := range slope {
		if g > 0 && x[j] >= p.High[j] || g < 0 && x[j] <= p.Low[j] {
			slope[j] = 0
		}
	}
	return value
}

func (p Problem) clamp(x []float64) {
	for j, v := range x {
		x[j] = min(max(v, p.Low[j]), p.High[j])
	}
}
