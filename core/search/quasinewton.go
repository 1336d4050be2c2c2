package search

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
)

// addGradientMoves adds steps of several lengths along the quasi-Newton
// direction: a line search that takes one call in place of several.
func (s *searcher) addGradientMoves(batch *core.Points, c *climber) {
	direction := c.memory.Direction(c.slope, s.scales)
	lengths := []float64{0.3, 1, 2.5}
	length := floats.Norm(floats.DivTo(make([]float64, len(direction)), direction, s.scales), math.Inf(1))
	if !(length > 1e-100 && length < 1e100) {
		return
	}
	if c.memory.IsEmpty() {
		lengths = []float64{0.1, 0.4, 1.5}
		floats.Scale(c.radius/length, direction)
	}
	point := make([]float64, len(c.point))
	for _, t := range lengths {
		s.add(batch, s.keepSupport(floats.AddScaledTo(point, c.point, t, direction), c.point))
	}
}

// feasibleSlope returns the part of a gradient along which a point can move
// without leaving the box or breaking a constraint.
func (s *searcher) feasibleSlope(point, gradient []float64) []float64 {
	slope := make([]float64, len(point))
	for _, j := range s.continuous {
		low, high := s.bounds(j)
		if part := s.partAt[j]; part != nil {
			side := part.Side(point[j])
			low, high = max(low, side.Low), min(high, side.High)
		}
		if g := gradient[j]; g > 0 && point[j] < high || g < 0 && point[j] > low {
			slope[j] = g
		}
	}
	steepest := floats.Norm(slope, math.Inf(1))
	if !s.Space.IsConstrained() || steepest == 0 {
		return slope
	}
	// What remains of a short step after its repair runs along the constraints.
	step, repaired := 1e-5/steepest, s.Space.NewPoints(1)
	if s.add(&repaired, s.keepSupport(floats.AddScaledTo(slices.Clone(point), point, step, slope), point)) {
		for _, j := range s.continuous {
			slope[j] = (repaired.Data[j] - point[j]) / step
		}
	}
	return slope
}
