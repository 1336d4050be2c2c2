package gp

import (
	"math"

	"github.com/bolab-project/bolab/core"
)

// prior is a normal distribution of one hyperparameter, cut off at low and high.
type prior struct {
	centre, deviation float64
	low, high         float64
}

// leastNoise is added to g, to keep R + g·I positive definite in floating point.
const leastNoise = 1e-10

var (
	variancePrior = prior{0, 3, -20, 20}
	// offsetPrior starts the warp off mild, as a strong one makes a spike of the best point.
	offsetPrior  = prior{math.Log(2.5), 1.7, math.Log(0.01), math.Log(1000)}
	stretchPrior = prior{-0.9, 0.7, -5, 5}
	sharePrior   = prior{0.5, 3, -20, 20}
)

func lengthScalePrior(f features, k int) prior {
	if f.isFidelity(k) {
		return fidelityPrior
	}
	// Distances between random points grow as √d, and so must length scales (Hvarfner et al., 2024).
	typical := 0.25 * math.Sqrt(float64(max(len(f.columns)-len(f.fidelities), 1)))
	if !f.isNumeric(k) {
		typical *= 4 // two choices are 1 apart, much further than two random numbers
	}
	return prior{math.Log(typical), 1, math.Log(2e-3), math.Log(1e3)}
}

// noisePrior lets a few results, which cannot tell noise from signal, follow the user's word.
func noisePrior(noisy bool) prior {
	p := prior{math.Log(1e-7), 5, math.Log(leastNoise), math.Log(100)}
	if noisy {
		p.centre, p.deviation = math.Log(1e-2), 2
	}
	return p
}

// mixPrior expects each rotated axis to lean by about a quarter, whatever their number.
func mixPrior(rotated int) prior { return prior{0, 0.25 / math.Sqrt(float64(rotated)), -5, 5} }

// additivePrior expects more of the inputs' separate effects when they are choices.
func additivePrior(columns []core.Column) prior {
	return prior{-1.5 + 3*choiceShare(columns), 2.5, -20, 20}
}

func choiceShare(columns []core.Column) float64 {
	choices, settings := 0.0, 0.0
	for _, column := range columns {
		if column.Kind == core.Choice {
			choices++
		}
		if !column.Fidelity {
			settings++
		}
	}
	return choices / max(settings, 1)
}

// centres returns the hyperparameters that the priors expect.
func (l *layout) centres() []float64 {
	theta := make([]float64, len(l.priors))
	for k, p := range l.priors {
		theta[k] = p.centre
	}
	return theta
}

// Pooled length scales are shifted together by one normal amount, and each by another of its own.
const sharedDeviation, ownDeviation = 0.8, 0.65

// logPrior returns the log density of theta, up to a constant, and adds its gradient to gradient.
func (l *layout) logPrior(theta, gradient []float64) (value float64) {
	shift := 0.0
	if l.pooled {
		for k := range l.count() {
			if l.isSetting(k) {
				shift += theta[k] - l.priors[k].centre
			}
		}
		// Its most probable value leaves the same density as integrating it out.
		shift /= float64(l.count()-len(l.fidelities)) + ownDeviation*ownDeviation/(sharedDeviation*sharedDeviation)
		value -= shift * shift / (2 * sharedDeviation * sharedDeviation)
	}
	if l.shrunk {
		value += l.logSparsePrior(theta, gradient)
	}
	for k, p := range l.priors {
		if l.shrunk && (l.isSetting(k) || k == l.shrinkage) {
			continue
		}
		if l.pooled && l.isSetting(k) {
			p.centre, p.deviation = p.centre+shift, ownDeviation
		}
		z := (theta[k] - p.centre) / p.deviation
		value -= z * z / 2
		gradient[k] -= z / p.deviation
	}
	return value
}
