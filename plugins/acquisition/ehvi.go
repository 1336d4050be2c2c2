package acquisition

import (
	"context"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
)

// EHVI is the logarithm of the expected hypervolume improvement of independent objectives
//
//	Σ over boxes [l, u] of Πₖ (Gₖ(uₖ) − Gₖ(lₖ)),  where Gₖ(t) = E[max(0, t − fₖ(x))],
//
// and the boxes fill all that the front does not dominate. Volumes are linear
// in the user's units. Under noise it is the average over draws of the front
// (Daulton et al., 2021), or without covariance that for the predicted front.
type EHVI struct {
	multiobjective
	Samples int `option:"samples" min:"2" max:"1024" doc:"draws of the front, under noise or with pending trials"`
	Points  int `option:"points" min:"1" max:"1024" doc:"most measured points whose true values are drawn; the rest keep their predictions"`
}

// NewEHVI returns the acquisition with its default options.
func NewEHVI() EHVI { return EHVI{Samples: 16, Points: 32} }

// mostBoxes bounds the time and the memory that a suggestion takes.
const mostBoxes = 1 << 18

// Prepare implements [core.Acquisition].
func (a EHVI) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	leading, err := findLeaders(ctx, s)
	if err != nil {
		return core.Plan{}, err
	}
	doubtful := 0
	if isNoisy(s, slightNoise) && !slices.ContainsFunc(s.Objectives, lacksCovariance) {
		doubtful = min(a.Points, len(leading.values))
	}
	room := mostBoxes
	return averageOver(ctx, s, leading.points.Slice(0, doubtful), a.Samples, core.Logarithmic, func(drawn [][]float64) (core.Scorer, error) {
		region := pareto.NewRegion(referenceOf(s))
		for _, point := range slices.Concat(drawn, leading.values[doubtful:]) {
			if region.Add(point); region.Size() > room {
				return nil, fmt.Errorf("a front of %d points in %d objectives is too much for ehvi; use parego", len(leading.values), len(point))
			}
		}
		room -= region.Size()
		return newVolumeGain(s.Objectives, region.Boxes()), nil
	})
}

func lacksCovariance(o core.Objective) bool { return !o.Traits.Has(core.Covariance) }

// referenceOf returns the reference point. A single objective has none, and any beyond its results will do.
func referenceOf(s core.Situation) []float64 {
	if len(s.Objectives) == 1 {
		return []float64{slices.Max(s.Objectives[0].Y) + 1}
	}
	var reference []float64
	for _, o := range s.Objectives {
		reference = append(reference, o.Reference)
	}
	return reference
}
