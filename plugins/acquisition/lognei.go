package acquisition

import (
	"context"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// LogNEI is the logarithm of the noisy expected improvement (Letham et al., 2019)
//
//	E[max(0, minᵢ f(xᵢ) − f(x))]
//
// over the joint belief about f at x and at the measured points xᵢ. It draws
// the f(xᵢ), and takes the expectation over f(x) exactly. Without noise it is [LogEI].
type LogNEI struct {
	Samples int `option:"samples" min:"2" max:"65536" doc:"draws of the true values at the measured points"`
	Points  int `option:"points" min:"1" max:"1024" doc:"most measured points that are considered as possibly the best"`
}

// NewLogNEI returns the acquisition with its default options.
func NewLogNEI() LogNEI { return LogNEI{Samples: 32, Points: 16} }

// Traits implements the optional method that [core.TraitsOf] looks for.
func (LogNEI) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Conditioning, core.StandIns}, Needs: []core.Capability{core.Covariance}}
}

// Prepare implements [core.Acquisition].
func (a LogNEI) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	if !isNoisy(s, negligibleNoise) {
		return LogEI{}.Prepare(ctx, s)
	}
	points, err := contenders(ctx, s, a.Points)
	if err != nil {
		return core.Plan{}, err
	}
	return averageOver(ctx, s, points, a.Samples, core.Logarithmic, func(drawn [][]float64) (core.Scorer, error) {
		return logImprovement(slices.Min(slices.Concat(drawn...))), nil
	})
}
