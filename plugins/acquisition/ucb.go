package acquisition

import (
	"context"
	"math"

	"github.com/bolab-project/bolab/core"
)

// UCB is the confidence bound. It picks the point with the lowest μ − √β·σ.
type UCB struct {
	differentiable
	Beta float64 `option:"beta" min:"0" doc:"weight of exploration: the bound lies √beta deviations from the mean"`
}

// Prepare implements [core.Acquisition].
func (a UCB) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	width := math.Sqrt(a.Beta)
	bound := func(mean, std float64) (score, dMean, dStd float64) {
		return width*std - mean, -1, width
	}
	return givenBest(ctx, s, core.Signed, func(float64) core.Formula { return bound })
}
