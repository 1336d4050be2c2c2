package acquisition

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// ParEGO is the logarithm of the expected improvement of the Chebyshev scalarisation
//
//	maxₖ (fₖ(x) − idealₖ)/stepₖ,
//
// whose steps, the inverses of its weights, are drawn afresh for each
// suggestion (Knowles, 2006). Each objective keeps its own model. Under noise
// the value to improve on comes from the predictions at the measured points.
type ParEGO struct {
	multiobjective
	Samples int `option:"samples" min:"2" max:"1024" doc:"draws of the outcomes of pending trials"`
}

// NewParEGO returns the acquisition with its default options.
func NewParEGO() ParEGO { return ParEGO{Samples: 16} }

// Prepare implements [core.Acquisition].
func (a ParEGO) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	leading, err := findLeaders(ctx, s)
	if err != nil {
		return core.Plan{}, err
	}
	ray := randomRay(s, leading.values)
	return averageOver(ctx, s, core.Points{}, a.Samples, core.Logarithmic, func(drawn [][]float64) (core.Scorer, error) {
		return chebyshevGain{corner: ray.corner(slices.Concat(drawn, leading.values)), step: ray.step}, nil
	})
}

// ray is the points ideal + t·step, for any t. A point's scalarisation is the least t at which it dominates the ray.
type ray struct{ ideal, step []float64 }

// corner returns the ray's point for the best scalarisation among points. To improve is to dominate it.
func (r ray) corner(points [][]float64) []float64 {
	best := math.Inf(1)
	for _, point := range points {
		t := math.Inf(-1)
		for k, v := range point {
			t = max(t, (v-r.ideal[k])/r.step[k])
		}
		best = min(best, t)
	}
	corner := make([]float64, len(r.step))
	for k := range corner {
		corner[k] = r.ideal[k] + best*r.step[k]
	}
	return corner
}

// randomRay draws a direction on the linear scale, where each objective runs
// from a little beyond its best value to its reference. It returns the ray on
// the model's scale that has the same ideal and the same corner.
func randomRay(s core.Situation, front [][]float64) ray {
	const beyond = 0.1
	rng, reference := s.Seed.For("weights", 0).Rand(), referenceOf(s)
	values := table(len(s.Objectives), len(front), func(k, i int) float64 { return s.Objectives[k].Warp.Undo(front[i][k]) })
	var linear, warped ray
	for k, o := range s.Objectives {
		best, limit := slices.Min(values[k]), o.Warp.Undo(reference[k])
		extent := math.Abs(limit - best)
		if extent == 0 {
			extent = 1
		}
		linear.ideal = append(linear.ideal, min(best, limit)-beyond*extent)
		linear.step = append(linear.step, extent*(beyond+math.Abs(rng.NormFloat64())))
	}
	corner := linear.corner(table(len(front), len(values), func(i, k int) float64 { return values[k][i] }))
	for k, o := range s.Objectives {
		ideal := o.Warp.Apply(linear.ideal[k])
		warped.ideal, warped.step = append(warped.ideal, ideal), append(warped.step, max(o.Warp.Apply(corner[k])-ideal, 1e-30))
	}
	return warped
}
