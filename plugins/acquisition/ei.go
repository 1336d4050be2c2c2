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
func (a EI) Prepare(_ context.Context, s core.Situation) (core.Plan, error) {
	return core.Plan{Scorer: exp(logImprovement(a.target(s))), Scale: core.Positive}, nil
}

// LogEI is the logarithm of [EI], computed without underflow (Ament et al., 2023).
type LogEI struct {
	differentiable
	Margin
}

// Prepare implements [core.Acquisition].
func (a LogEI) Prepare(_ context.Context, s core.Situation) (core.Plan, error) {
	return core.Plan{Scorer: logImprovement(a.target(s)), Scale: core.Logarithmic}, nil
}

func logImprovement(target float64) core.Formula {
	return func(mean, std float64) (score, dMean, dStd float64) {
		z, std := normal.Standardize(target, mean, std)
		logH, cdfRatio, pdfRatio := normal.LogShortfall(z)
		return math.Log(std) + logH, -cdfRatio / std, pdfRatio / std
	}
}
