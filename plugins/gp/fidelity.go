package gp

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// A learning curve nears its end as a power of the effort, which on the log
// scale t of a fidelity column is an exponential. So the kernel sees, in place
// of t, the share of such a curve that lies behind: the last doubling of the
// effort then changes the outcome much less than the first.
const fadeRate = 2

// progress maps a fidelity to its feature, keeping 0 and 1 in place.
func progress(t float64) float64 { return math.Expm1(-fadeRate*t) / math.Expm1(-fadeRate) }

// progressSlope returns the derivative of progress.
func progressSlope(t float64) float64 {
	return -fadeRate * math.Exp(-fadeRate*t) / math.Expm1(-fadeRate)
}

// fidelityPrior expects a correlation of about 0.8 between the lowest fidelity and the highest.
var fidelityPrior = prior{math.Ln2, 1, math.Log(0.1), math.Log(1e3)}

// earlyNoisePrior allows for results that are rougher at a low fidelity, or that the kernel cannot tie to those at the highest.
var earlyNoisePrior = prior{-6, 3, -30, 5}

// shortfalls returns the share of a learning curve that lies ahead of each point, or nil without a fidelity.
func (f features) shortfalls(points core.Points) []float64 {
	if len(f.fidelities) == 0 {
		return nil
	}
	shortfalls := make([]float64, points.Len())
	for i := range shortfalls {
		shortfalls[i] = max(1-progress(points.Row(i)[f.fidelities[0]]), 0)
	}
	return shortfalls
}

func (f features) isFidelity(k int) bool { return slices.Contains(f.fidelities, k) }

// isSetting reports whether k is a feature, and not that of a fidelity.
func (f features) isSetting(k int) bool { return k < f.count() && !f.isFidelity(k) }
