package acquisition

import (
	"math"

	"github.com/bolab-project/bolab/core"
)

// differentiable declares that an acquisition's scores come with their derivatives.
type differentiable struct{}

func (differentiable) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients}}
}

// Margin is the option of the acquisitions that measure improvement.
type Margin struct {
	Xi float64 `option:"xi" min:"0" doc:"least gain that counts as an improvement, in standard deviations of the results so far"`
}

// target returns the value to improve on.
func (m Margin) target(s core.Situation) float64 { return s.Objectives[0].Best - m.Xi }

// exp turns a logarithmic score into a [core.Positive] one.
func exp(logarithmic core.Formula) core.Formula {
	const leastLog = -700
	return func(mean, std float64) (score, dMean, dStd float64) {
		score, dMean, dStd = logarithmic(mean, std)
		if score < leastLog {
			return score, dMean, dStd
		}
		score = math.Exp(score)
		return score, score * dMean, score * dStd
	}
}
