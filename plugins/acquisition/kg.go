package acquisition

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/indexed"
)

// KG is the logarithm of the discrete knowledge gradient (Frazier et al., 2009)
//
//	minᵢ μᵢ − E[min(μ + bZ, minᵢ μᵢ + bᵢZ)],
//
// the expected fall in the best prediction after a measurement at x. Z is
// standard normal, bᵢ = cov(x, xᵢ)/√(σ² + noise), b is the same for x itself,
// and the xᵢ are promising points, both measured and not.
type KG struct {
	Points int `option:"points" min:"2" max:"1024" doc:"most points, besides the candidate, that may come to have the best prediction"`
}

// NewKG returns the acquisition with its default options.
func NewKG() KG { return KG{Points: 32} }

// Traits implements the optional method that [core.TraitsOf] looks for.
func (KG) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients}, Needs: []core.Capability{core.Covariance, core.Sample}}
}

// Prepare implements [core.Acquisition].
func (a KG) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	objective := s.Objectives[0]
	points, err := contenders(ctx, s, a.Points/2)
	if err != nil {
		return core.Plan{}, err
	}
	p, err := objective.Model.Predict(ctx, core.Query{X: s.Sample})
	if err != nil {
		return core.Plan{}, err
	}
	hopes, improvement := make([]float64, len(p.Mean)), logImprovement(objective.Best)
	for i := range hopes {
		score, _, _ := improvement(p.Mean[i], p.Std[i])
		hopes[i] = -score
	}
	points.Append(s.Sample.Select(indexed.Lowest(hopes, a.Points/2)))
	p, err = objective.Model.Predict(ctx, core.Query{X: points})
	return core.Plan{Scorer: knowledge{means: p.Mean, noise: objective.Noise}, Scale: core.Logarithmic, Against: points}, err
}

type knowledge struct {
	means []float64
	noise float64
}

func (g knowledge) Score(_ context.Context, predictions []core.Prediction) (core.Scores, error) {
	p, scores, size := predictions[0], newScores(predictions), len(g.means)
	d, best := scores.Partials[0], slices.Min(g.means)
	var e envelope
	lines := make([]line, size+1)
	for i, mean := range p.Mean {
		std := max(p.Std[i], 1e-40)
		spread := math.Sqrt(std*std + g.noise)
		for k, cov := range p.Cov[i*size:][:size] {
			lines[k] = line{height: g.means[k], slope: cov / spread}
		}
		own := &lines[size]
		*own = line{height: mean, slope: std * std / spread}
		scores.Value[i] = e.logFall(lines, own, best)
		d.Mean[i], d.Std[i] = own.dHeight, own.dSlope*2*std/spread
		for k, l := range lines {
			d.Std[i] -= l.dSlope * (l.slope / spread) * (std / spread)
			if k < size {
				d.Cov[i*size+k] = l.dSlope / spread
			}
		}
	}
	return scores, nil
}
