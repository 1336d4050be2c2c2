package acquisition

import (
	"context"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/normal"
)

// PI is the probability of improvement Φ((f* − ξ − μ)/σ).
type PI struct {
	differentiable
	Margin
}

// Prepare implements [core.Acquisition].
func (a PI) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	return positive(givenBest(ctx, s, core.Logarithmic, func(best float64) core.Formula {
		return func(mean, std float64) (score, dMean, dStd float64) {
			z, std := normal.Standardize(best-a.Xi, mean, std)
			score, slope := normal.LogCDF(z)
			return score, -slope / std, -slope * z / std
		}
	}))
}
