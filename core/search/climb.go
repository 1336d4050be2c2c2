package search

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/lbfgs"
)

// climber is one restart. In each iteration it tries several moves at once and takes the best.
type climber struct {
	point []float64
	value float64
	// radius is the size of the next move, in natural steps, for as long as no curvature is known.
	radius float64
	// slope is the gradient at point, or nil before the first iteration and without gradients.
	slope []float64
	// gradient is the same before the constraints have had their say, which shows what an absent part would bring.
	gradient []float64
	memory   lbfgs.Memory
	// stalls counts the latest iterations that gained too little.
	stalls int
}

// climb makes one iteration, and returns the climbers that are worth another.
func (s *searcher) climb(ctx context.Context, climbers []*climber) ([]*climber, error) {
	gradients := s.Gradients && len(s.continuous)+len(s.parts) > 0
	batch, ends := s.Space.NewPoints(8*len(climbers)), make([]int, len(climbers))
	for i, c := range climbers {
		switch {
		case !gradients:
			s.addRandomMoves(&batch, c)
		case c.slope == nil:
			s.add(&batch, slices.Clone(c.point))
		default:
			s.addGradientMoves(&batch, c)
		}
		s.addNeighbours(&batch, c)
		s.addExchanges(&batch, c)
		ends[i] = batch.Len()
	}
	if batch.Len() == 0 {
		return nil, nil
	}
	values, slopes, err := s.evaluate(ctx, batch, gradients)
	if err != nil {
		return nil, err
	}
	var going []*climber
	start, leader := 0, values[argmax(values)]
	for i, c := range climbers {
		if start == ends[i] {
			continue
		}
		k := start + argmax(values[start:ends[i]])
		start = ends[i]
		var slope []float64
		if gradients {
			gradient := slopes[k*batch.Dim:][:batch.Dim]
			if slope = s.feasibleSlope(batch.Row(k), gradient); c.slope == nil || values[k] > c.value {
				c.gradient = gradient
			}
		}
		if s.move(c, batch.Row(k), values[k], slope, leader) {
			going = append(going, c)
		}
	}
	return going, nil
}

// move takes a climber to the best point that it tried, if that is any
// better, and reports whether it should go on.
func (s *searcher) move(c *climber, point []float64, value float64, slope []float64, leader float64) bool {
	gain := value - c.value
	switch {
	case slope != nil && c.slope == nil:
		c.point, c.value, c.slope = point, value, slope
		return true
	case gain <= 0 && slope != nil:
		c.memory, c.radius = lbfgs.Memory{}, c.radius/32
	case gain <= 0:
		c.radius /= 4
	case s.Space.SupportDistance(point, c.point) > 0:
		c.point, c.value, c.slope = point, value, slope
		c.memory, c.radius = lbfgs.Memory{}, s.firstRadius(point)
	default:
		if !slices.ContainsFunc(s.discrete, func(j int) bool { return point[j] != c.point[j] }) {
			c.radius = s.distance(point, c.point)
			if slope != nil {
				c.memory.Remember(c.point, point, c.slope, slope)
			}
		}
		c.point, c.value, c.slope = point, value, slope
	}
	// A climber that lags must gain enough to have a hope of catching up.
	if gain > max(s.Tolerance, (leader-c.value)/20) {
		c.stalls = 0
	} else {
		c.stalls++
	}
	return c.stalls < 2
}

// addRandomMoves adds moves of about the climber's radius, for a score without gradients.
func (s *searcher) addRandomMoves(batch *core.Points, c *climber) {
	if len(s.continuous) == 0 {
		return
	}
	for range min(8+2*len(s.continuous), 32) {
		s.add(batch, s.perturb(c.point, c.radius*math.Exp2(4*s.rng.Float64()-3)))
	}
}

// addNeighbours adds the points that differ in one discrete column, or a
// random few if there are many.
func (s *searcher) addNeighbours(batch *core.Points, c *climber) {
	type change struct {
		column int
		to     float64
	}
	var changes []change
	for _, j := range s.discrete {
		column := s.Space.Columns()[j]
		// A choice can go to any value; a number goes 1, 2, 4... values either way.
		for steps, ok := 1, true; ok; steps++ {
			down, canDescend := s.Space.Shift(j, c.point[j], -steps)
			up, canAscend := s.Space.Shift(j, c.point[j], steps)
			if part := s.partAt[j]; part != nil {
				side := part.Side(c.point[j])
				canDescend, canAscend = canDescend && down >= side.Low, canAscend && up <= side.High
			}
			if canDescend {
				changes = append(changes, change{j, down})
			}
			if canAscend {
				changes = append(changes, change{j, up})
			}
			if ok = canDescend || canAscend; column.Kind == core.Numeric {
				steps += steps - 1
			}
		}
	}
	const most = 48
	for i := range min(len(changes), most) {
		k := i + s.rng.IntN(len(changes)-i)
		changes[i], changes[k] = changes[k], changes[i]
		point := slices.Clone(c.point)
		point[changes[i].column] = changes[i].to
		s.add(batch, point)
	}
}
