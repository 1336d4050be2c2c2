package acquisition

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// ParEGO is the logarithm of the expected improvement of the Chebyshev scalarisation
//
//	maxₖ (fₖ(x) − originₖ)/stepₖ,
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

// ray is the points origin + t·step, for any t. A point's scalarisation is the least t at which it dominates the ray.
type ray struct{ origin, step []float64 }

// corner returns the ray's point for the best scalarisation among points. To improve is to dominate it.
func (r ray) corner(points [][]float64) []float64 {
	best := math.Inf(1)
	for _, point := range points {
		t := math.Inf(-1)
		for k, v := range point {
			t = max(t, (v-r.origin[k])/r.step[k])
		}
		best = min(best, t)
	}
	corner := make([]float64, len(r.step))
	for k := range corner {
		corner[k] = r.origin[k] + best*r.step[k]
	}
	return corner
}

// randomRay draws a direction from the reference point, on the linear scale and
// in proportion to each objective's extent. Such rays cover the front as its
// hypervolume does (Zhang and Golovin, 2020), where those from the best values
// so far stay near the part that is known. It returns the ray on the model's
// scale that touches this one at its corner.
func randomRay(s core.Situation, front [][]float64) ray {
	rng := s.Seed.For("weights", 0).Rand()
	values := table(len(front), len(s.Objectives), func(i, k int) float64 { return s.Objectives[k].Warp.Undo(front[i][k]) })
	var linear, warped ray
	for k, reference := range referenceOf(s) {
		origin, extent := s.Objectives[k].Warp.Undo(reference), 0.0
		for _, point := range values {
			extent = max(extent, math.Abs(point[k]-origin))
		}
		linear.origin, linear.step = append(linear.origin, origin), append(linear.step, cmp.Or(extent, 1)*(1e-3+math.Abs(rng.NormFloat64())))
	}
	const near = 0.1
	for k, corner := range linear.corner(values) {
		warp := s.Objectives[k].Warp
		step := (warp.Apply(corner) - warp.Apply(corner-near*linear.step[k])) / near
		warped.origin, warped.step = append(warped.origin, warp.Apply(corner)), append(warped.step, max(step, 1e-30))
	}
	return warped
}
