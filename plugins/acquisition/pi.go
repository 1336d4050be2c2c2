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
func (a PI) Prepare(_ context.Context, s core.Situation) (core.Plan, error) {
	target := a.target(s)
	logPI := func(mean, std float64) (score, dMean, dStd float64) {
		z, std := normal.Standardize(target, mean, std)
		score, slope := normal.LogCDF(z)
		return score, -slope / std, -slope * z / std
	}
	return core.Plan{Scorer: exp(logPI), Scale: core.Positive}, nil
}
