// Package search finds where a score is highest.
//
// A score may come from another process, where a call costs far more than a
// point does. So the search screens one large batch, and then moves all of its
// restarts together, with one batch per iteration. It counts evaluations, never
// time, so that it always gives the same answer.
package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Score values a batch of legal points. If asked, it also returns the
// gradient at each, row after row.
type Score func(ctx context.Context, points core.Points, gradients bool) (values, slopes []float64, err error)

// Problem is a score to maximise over a space.
type Problem struct {
	Space *space.Space
	Score Score
	// Gradients reports that Score can give them.
	Gradients bool
	// Tolerance is a gain in score that is too small to pursue.
	Tolerance float64
	// Anchors are points near which high scores are likely, the likeliest first.
	Anchors core.Points
	// LengthScales, if not nil, holds per column a distance over which the score changes markedly.
	LengthScales []float64
	// Region, if not nil, confines the search, unless a constraint forces a point out of it.
	Region *Region
	// Taken, if not nil, reports that a point must not be the answer.
	Taken func(point []float64) bool
}

// Region bounds the numeric columns. Its entries for choices are ignored.
type Region struct {
	Low, High []float64
}

// Options sets the effort of a search. A field that is 0 takes a default that suits the dimension.
type Options struct {
	// Samples is the number of points screened.
	Samples int
	// Restarts is the number of those that are then improved.
	Restarts int
	// Iterations limits the rounds of improvement.
	Iterations int
}

func (o Options) withDefaults(dim int) Options {
	return Options{
		Samples:    cmp.Or(o.Samples, min(160+24*dim, 1024)),
		Restarts:   cmp.Or(o.Restarts, 4),
		Iterations: cmp.Or(o.Iterations, min(8+dim, 30)),
	}
}

// Result is the best point that a search found.
type Result struct {
	// Point is nil if every point that was tried is taken.
	Point []float64
	Value float64
}

// searcher is the state of one search.
type searcher struct {
	Problem
	rng *rand.Rand
	// scales holds the natural step in each column.
	scales []float64
	// continuous and discrete list the columns that can move.
	continuous, discrete []int
	// parts lists the space's parts that are not fixed, and partAt holds them by column, or nil.
	parts  []space.Part
	partAt []*space.Part
	best   Result
}

// Maximize searches the whole of a problem's space, apart from its candidates.
func Maximize(ctx context.Context, problem Problem, options Options, seed core.Seed) (Result, error) {
	s := newSearcher(problem, seed)
	options = options.withDefaults(problem.Space.Dim())
	climbers, err := s.screen(ctx, options)
	for i := 0; err == nil && i < options.Iterations && len(climbers) > 0; i++ {
		climbers, err = s.climb(ctx, climbers)
	}
	return s.best, err
}

// Best returns the index of the point with the highest score, and that score.
func Best(ctx context.Context, score Score, points core.Points) (index int, value float64, err error) {
	const batch = 4096
	value = math.Inf(-1)
	for start := 0; start < points.Len(); start += batch {
		values, _, err := score(ctx, points.Slice(start, min(start+batch, points.Len())), false)
		if err != nil {
			return 0, 0, err
		}
		if i := argmax(values); values[i] > value {
			index, value = start+i, values[i]
		}
	}
	return index, value, nil
}

func newSearcher(problem Problem, seed core.Seed) *searcher {
	s := &searcher{Problem: problem, rng: seed.Rand(), best: Result{Value: math.Inf(-1)}}
	for j := range problem.Space.Dim() {
		scale := 0.5
		if problem.LengthScales != nil {
			scale = min(max(problem.LengthScales[j], 0.01), 2)
		}
		s.scales = append(s.scales, scale)
		if problem.Space.IsContinuous(j) {
			s.continuous = append(s.continuous, j)
		} else if !problem.Space.IsFixed(j) {
			s.discrete = append(s.discrete, j)
		}
	}
	s.findParts()
	return s
}

// bounds returns the range to which numeric column j is confined.
func (s *searcher) bounds(j int) (low, high float64) {
	if s.Region == nil {
		return 0, 1
	}
	return max(s.Region.Low[j], 0), min(s.Region.High[j], 1)
}

// add appends to batch a legal point near the given one, which it may modify, if it finds one.
func (s *searcher) add(batch *core.Points, point []float64) bool {
	if s.Region != nil {
		for j, column := range s.Space.Columns() {
			if low, high := s.bounds(j); column.Kind == core.Numeric {
				point[j] = min(max(point[j], low), high)
			}
		}
	}
	return s.Space.Add(batch, point)
}

// evaluate scores a batch, and keeps its best point if that is the best yet.
func (s *searcher) evaluate(ctx context.Context, points core.Points, gradients bool) (values, slopes []float64, err error) {
	values, slopes, err = s.Score(ctx, points, gradients)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	for left := slices.Clone(values); ; {
		i := argmax(left)
		if left[i] <= s.best.Value {
			break
		}
		if s.Taken == nil || !s.Taken(points.Row(i)) {
			s.best = Result{Point: points.Row(i), Value: values[i]}
		}
		left[i] = math.Inf(-1)
	}
	return values, slopes, nil
}

// distance measures from a to b in natural steps.
func (s *searcher) distance(a, b []float64) float64 {
	sum := 0.0
	for j, scale := range s.scales {
		step := min(math.Abs(a[j]-b[j]), 1) / scale
		sum += step * step
	}
	return math.Sqrt(sum)
}

func argmax(values []float64) (best int) {
	for i, v := range values {
		if v > values[best] {
			best = i
		}
	}
	return best
}
