package acquisition

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/indexed"
)

// Variances of noise, relative to the squared range of the outcomes. Below the first a
// measurement is as good as the true value, and below the second its prediction is.
const (
	negligibleNoise = 1e-6
	slightNoise     = 1e-4
)

// isNoisy reports whether the noise of any objective reaches a level.
func isNoisy(s core.Situation, level float64) bool {
	return slices.ContainsFunc(s.Objectives, func(o core.Objective) bool {
		span := slices.Max(o.Y) - slices.Min(o.Y)
		return o.Noise >= level*span*span
	})
}

// reach is the number of deviations within which a true value is taken to lie.
const reach = 3

// contenders returns at most count of the situation's points: those whose true value is likeliest to be the best.
func contenders(ctx context.Context, s core.Situation, count int) (core.Points, error) {
	objective := s.Objectives[0]
	points := s.X.Select(indexed.Lowest(objective.Y, max(4*count, 256)))
	p, err := objective.Model.Predict(ctx, core.Query{X: points})
	if err != nil {
		return core.Points{}, err
	}
	hopes, bar := make([]float64, len(p.Mean)), math.Inf(1)
	for i, mean := range p.Mean {
		hopes[i], bar = mean-p.Std[i], min(bar, mean+reach*p.Std[i])
	}
	rows := slices.DeleteFunc(indexed.Lowest(hopes, count), func(i int) bool { return p.Mean[i]-reach*p.Std[i] > bar })
	return points.Select(rows), nil
}

// leaders are the situation's points that may be on the Pareto front, the likeliest first.
type leaders struct {
	points core.Points
	// values holds a row of objectives per point: as measured, or under noise as predicted.
	values [][]float64
}

func findLeaders(ctx context.Context, s core.Situation) (leaders, error) {
	measured := table(s.X.Len(), len(s.Objectives), func(i, k int) float64 { return s.Objectives[k].Y[i] })
	rows := pareto.Front(measured)
	if !isNoisy(s, negligibleNoise) {
		return leaders{points: s.X.Select(rows), values: indexed.Pick(measured, rows)}, nil
	}
	points := s.X.Select(indexed.Lowest(pareto.Ranks(measured), max(4*len(rows), 256)))
	p, err := predictAll(ctx, s, core.Query{X: points})
	if err != nil {
		return leaders{}, err
	}
	shifted := func(deviations float64) [][]float64 {
		return table(points.Len(), len(p), func(i, k int) float64 { return p[k].Mean[i] + deviations*p[k].Std[i] })
	}
	hopes, fears := shifted(-reach), shifted(reach)
	fears = indexed.Pick(fears, pareto.Front(fears))
	rows = slices.DeleteFunc(indexed.Lowest(pareto.Ranks(shifted(-1)), points.Len()), func(i int) bool {
		return slices.ContainsFunc(fears, func(fear []float64) bool { return pareto.Dominates(fear, hopes[i]) })
	})
	return leaders{points: points.Select(rows), values: indexed.Pick(shifted(0), rows)}, nil
}

func table(rows, cols int, at func(i, k int) float64) [][]float64 {
	all, data := make([][]float64, rows), make([]float64, rows*cols)
	for i := range all {
		all[i] = data[i*cols:][:cols:cols]
		for k := range cols {
			all[i][k] = at(i, k)
		}
	}
	return all
}
