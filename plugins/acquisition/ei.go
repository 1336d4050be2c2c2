package acquisition

import (
	"context"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/normal"
)

// EI is the expected improvement σ·(φ(z) + zΦ(z)), where z = (f* − ξ − μ)/σ.
type EI struct {
	differentiable
	Margin
}

// Prepare implements [core.Acquisition].
func (a EI) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	return positive(LogEI(a).Prepare(ctx, s))
}

// LogEI is the logarithm of [EI], computed without underflow (Ament et al., 2023).
type LogEI struct {
	differentiable
	Margin
}

// Prepare implements [core.Acquisition].
func (a LogEI) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	return givenBest(ctx, s, core.Logarithmic, func(best float64) core.Formula { return logImprovement(best - a.Xi) })
}

func logImprovement(target float64) core.Formula {
	return func(mean, std float64) (score, dMean, dStd float64) {
		z, std := normal.Standardize(target, mean, std)
		logH, cdfRatio, pdfRatio := normal.LogShortfall(z)
		return math.Log(std) + logH, -cdfRatio / std, pdfRatio / std
	}
}
