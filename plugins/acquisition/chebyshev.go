package acquisition

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/normal"
)

// chebyshevGain scores the logarithm of the expected number of steps by which a point dominates a corner:
//
//	∫ Πₖ Φ((cornerₖ − t·stepₖ − μₖ)/σₖ) dt, for t from 0 up.
type chebyshevGain struct{ corner, step []float64 }

// chance is one factor Φ(z − rate·t) of the integrand.
type chance struct{ z, rate, std float64 }

// sure is the number of deviations beyond which Φ counts as 0 or 1.
const sure = 5.5

func (g chebyshevGain) Score(_ context.Context, predictions []core.Prediction) (core.Scores, error) {
	scores, chances := newScores(predictions), make([]chance, len(predictions))
	var times, terms, slopes []float64
	for i := range scores.Value {
		for k, p := range predictions {
			z, std := normal.Standardize(g.corner[k], p.Mean[i], p.Std[i])
			chances[k] = chance{z: z, rate: g.step[k] / std, std: std}
		}
		times, terms = nodes(times[:0], terms[:0], chances)
		slopes = slices.Grow(slopes[:0], len(times)*len(chances))[:len(times)*len(chances)]
		for n, t := range times {
			terms[n] += logIntegrand(slopes[n*len(chances):], chances, t)
		}
		scores.Value[i] = logSumExp(terms)
		for n, share := range terms {
			for k, c := range chances {
				slope := share * slopes[n*len(chances)+k] / c.std
				scores.Partials[k].Mean[i] -= slope
				scores.Partials[k].Std[i] -= slope * (c.z - c.rate*times[n])
			}
		}
	}
	return scores, nil
}

// logIntegrand also stores the derivative by each factor's argument.
func logIntegrand(slopes []float64, chances []chance, t float64) (sum float64) {
	table, product := normal.Tabulated(), 1.0
	for k, c := range chances {
		if z := c.z - c.rate*t; z > -normal.Reach && product > 1e-250 {
			_, cdf, pdf := table.Shortfall(z)
			product, slopes[k] = product*cdf, pdf/cdf
		} else {
			logCDF, slope := normal.LogCDF(z)
			sum, slopes[k] = sum+logCDF, slope
		}
	}
	return sum + math.Log(product)
}

// nodes appends the times and the logarithmic weights of a quadrature rule. It
// has a panel from each time at which a factor starts to fall, as they may do so at very different rates.
func nodes(times, logWeights []float64, chances []chance) (_, _ []float64) {
	start := -recentre(chances)
	// The integrand's logarithm is concave, so it falls at least as fast as it does now.
	end, fall := math.Inf(1), 0.0
	for _, c := range chances {
		_, slope := normal.LogCDF(c.z)
		end, fall = min(end, (max(c.z, 0)+sure)/c.rate), fall+slope*c.rate
	}
	end = min(end, sure*sure/2/fall)
	rule := legendre()
	for start < end {
		next := end
		for _, c := range chances {
			if onset := (c.z - sure) / c.rate; onset > start {
				next = min(next, onset)
			}
		}
		logWidth := math.Log(next - start)
		for n, x := range rule.x {
			times, logWeights = append(times, start+x*(next-start)), append(logWeights, logWidth+rule.logWeights[n])
		}
		start = next
	}
	return times, logWeights
}

// recentre moves the origin of time to where the first factor is down to a
// half, so that rounding cannot hide a sudden fall. It returns how far that is.
func recentre(chances []chance) float64 {
	first := slices.MinFunc(chances, func(a, b chance) int { return cmp.Compare(a.z/a.rate, b.z/b.rate) })
	shift := first.z / first.rate
	if shift <= 0 {
		return 0
	}
	for k, c := range chances {
		chances[k].z = (c.z/c.rate - shift) * c.rate
	}
	return shift
}

// legendre is the Gauss-Legendre rule on [0, 1].
var legendre = sync.OnceValue(func() (rule struct{ x, logWeights [16]float64 }) {
	quad.Legendre{}.FixedLocations(rule.x[:], rule.logWeights[:], 0, 1)
	for n, weight := range rule.logWeights {
		rule.logWeights[n] = math.Log(weight)
	}
	return rule
})
