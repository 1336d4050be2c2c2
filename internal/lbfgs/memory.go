// Package lbfgs maximises smooth functions within bounds by the limited-memory
// BFGS method, which gonum has only without bounds.
package lbfgs

import (
	"slices"

	"github.com/bolab-project/bolab/internal/linalg"
)

// Memory holds what the latest steps revealed of a function's curvature.
type Memory struct {
	pairs []pair
}

// pair is a step, and the fall in the gradient across it.
type pair struct {
	step, fall []float64
}

const capacity = 10

// IsEmpty reports that nothing is known, so that a direction has no natural length.
func (m *Memory) IsEmpty() bool { return len(m.pairs) == 0 }

// Remember records a step and the gradients at its ends, in which a coordinate
// that is held at a bound is 0. It ignores a step along which the function is not concave.
func (m *Memory) Remember(from, to, slopeFrom, slopeTo []float64) {
	p := pair{step: make([]float64, len(from)), fall: make([]float64, len(from))}
	for j := range from {
		if slopeFrom[j] != 0 && slopeTo[j] != 0 {
			p.step[j], p.fall[j] = to[j]-from[j], slopeFrom[j]-slopeTo[j]
		}
	}
	if linalg.Dot(p.step, p.fall) > 1e-10*linalg.Dot(p.step, p.step) {
		m.pairs = append(m.pairs[max(len(m.pairs)+1-capacity, 0):], p)
	}
}

// Direction returns the step to the estimated maximum. It leaves alone the
// coordinates in which slope is 0. Scales holds each coordinate's natural size.
func (m *Memory) Direction(slope, scales []float64) []float64 {
	direction := slices.Clone(slope)
	var weights [capacity]float64
	for i, p := range slices.Backward(m.pairs) {
		weights[i] = linalg.Dot(p.step, direction) / linalg.Dot(p.step, p.fall)
		linalg.Axpy(-weights[i], p.fall, direction)
	}
	size := 1.0
	if !m.IsEmpty() {
		last, scaledFall := m.pairs[len(m.pairs)-1], 0.0
		for j, scale := range scales {
			scaledFall += scale * scale * last.fall[j] * last.fall[j]
		}
		size = linalg.Dot(last.step, last.fall) / scaledFall
	}
	for j, scale := range scales {
		direction[j] *= size * scale * scale
	}
	for i, p := range m.pairs {
		linalg.Axpy(weights[i]-linalg.Dot(p.fall, direction)/linalg.Dot(p.step, p.fall), p.step, direction)
	}
	for j, g := range slope {
		if g == 0 {
			direction[j] = 0
		}
	}
	return direction
}
