package search

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// screen scores points from all over the space and from around the anchors,
// and starts a climber at the best of each group. Left to compete, the points
// near the anchors would take every place, as they are already near a peak.
func (s *searcher) screen(ctx context.Context, options Options) ([]*climber, error) {
	near := 0
	if s.Anchors.Len() > 0 {
		near = options.Samples / 2
	}
	points := s.sample(options.Samples - near)
	far := points.Len()
	for range near {
		// Squaring favours the first anchors.
		u := s.rng.Float64()
		anchor := s.Anchors.Row(int(u * u * float64(s.Anchors.Len())))
		const octaves = 11
		point := s.perturb(anchor, math.Exp2(-octaves*s.rng.Float64()))
		for len(s.parts) > 0 && s.rng.IntN(2) == 0 {
			s.exchange(point, nil)
		}
		s.add(&points, point)
	}
	values, _, err := s.evaluate(ctx, points, false)
	if err != nil {
		return nil, err
	}
	climbers := s.start(nil, points.Slice(far, points.Len()), values[far:], options.Restarts/2)
	return s.start(climbers, points.Slice(0, far), values[:far], options.Restarts), nil
}

// sample returns about n points from all over the region.
func (s *searcher) sample(n int) core.Points {
	points := s.Space.Sample(s.rng, n)
	if s.Region == nil {
		return points
	}
	shrunk := s.Space.NewPoints(n)
	for i := range points.Len() {
		point := slices.Clone(points.Row(i))
		for j, column := range s.Space.Columns() {
			if low, high := s.bounds(j); column.Kind == core.Numeric {
				point[j] = low + point[j]*(high-low)
			}
		}
		if !s.add(&shrunk, point) {
			shrunk.Append(points.Slice(i, i+1))
		}
	}
	return shrunk
}

// start adds climbers at the best points, up to a total of count, passing over
// those that would probably reach the same peak as an earlier one.
func (s *searcher) start(climbers []*climber, points core.Points, values []float64, count int) []*climber {
	left := slices.Clone(values)
	for tries := min(len(left), 8*count); tries > 0 && len(climbers) < count; tries-- {
		i := argmax(left)
		left[i] = math.Inf(-1)
		point := points.Row(i)
		radius := s.firstRadius(point)
		if !slices.ContainsFunc(climbers, func(c *climber) bool { return s.distance(c.point, point) < min(radius, c.radius) }) {
			climbers = append(climbers, &climber{point: point, value: values[i], radius: radius})
		}
	}
	return climbers
}

// firstRadius guesses the size of the score's features at a point: they are
// no larger than the distance to the nearest anchor.
func (s *searcher) firstRadius(point []float64) float64 {
	radius := 0.5
	for i := range s.Anchors.Len() {
		radius = min(radius, s.distance(point, s.Anchors.Row(i)))
	}
	return max(radius, 1e-4)
}

// perturb returns a point about radius natural steps from the given one. It
// moves a random share of the columns, since in many dimensions moving them
// all nearly always spoils a good point.
func (s *searcher) perturb(point []float64, radius float64) []float64 {
	moved, columns := slices.Clone(point), s.Space.Columns()
	share, surely := s.rng.Float64(), s.rng.IntN(len(point))
	if len(point) > 10 {
		share *= share
	}
	for j, column := range columns {
		if j != surely && s.rng.Float64() > share {
			continue
		}
		switch {
		case column.Kind == core.Choice:
			if j == surely {
				moved[j] = float64(s.rng.IntN(column.Levels))
			}
		case column.Levels > 0 && j == surely:
			moved[j] += max(radius*s.scales[j], 1/float64(column.Levels)) * s.rng.NormFloat64()
		default:
			moved[j] += radius * s.scales[j] * s.rng.NormFloat64()
		}
	}
	return s.keepSupport(moved, point)
}
