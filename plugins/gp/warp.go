package gp

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// warp is z = δ'·log(1 + (y − least)/δ): nearly linear when the offset δ is
// large, and spreading out the best outcomes when it is small. The offset is
// learned, as the logarithm of a multiple of spread. The zero warp changes nothing.
type warp struct {
	// least is the lowest outcome, and spread the distance from there to the median.
	least, spread float64
	// second is the second lowest.
	second float64
}

func newWarp(y []float64) warp {
	distinct := slices.Compact(slices.Sorted(slices.Values(y)))
	if len(distinct) < 4 {
		return warp{}
	}
	n := len(distinct)
	return warp{least: distinct[0], second: distinct[1], spread: (distinct[(n-1)/2]+distinct[n/2])/2 - distinct[0]}
}

// apply maps the lowest outcome to 0 and the median to 1. Below the lowest it is a straight line.
func (w warp) apply(y, logOffset float64) float64 {
	if w.spread == 0 {
		return y
	}
	offset := math.Exp(logOffset)
	u := (y - w.least) / w.spread / offset
	if u > 0 {
		u = math.Log1p(u)
	}
	return u / math.Log1p(1/offset)
}

// slope returns dz/dy.
func (w warp) slope(y, logOffset float64) float64 {
	if w.spread == 0 {
		return 1
	}
	offset := math.Exp(logOffset)
	return 1 / ((max(y-w.least, 0) + w.spread*offset) * math.Log1p(1/offset))
}

// sensitivity returns the derivatives of z and of log slope by logOffset, at a measured outcome.
func (w warp) sensitivity(y, logOffset float64) (ofValue, ofLogSlope float64) {
	offset := math.Exp(logOffset)
	u, norm := (y-w.least)/w.spread/offset, math.Log1p(1/offset)
	ofLogNorm := -1 / ((1 + offset) * norm)
	return (-u/(1+u) - math.Log1p(u)*ofLogNorm) / norm, -1/(1+u) - ofLogNorm
}

// table returns the warp as the host takes it: exact at every outcome, and close between them.
func (w warp) table(y []float64, logOffset float64) core.Warp {
	if w.spread == 0 {
		return core.Warp{}
	}
	knots := append(slices.Clone(y), w.least-w.spread)
	offset := w.spread * math.Exp(logOffset)
	const steps = 96
	reach := math.Log1p(4 * (slices.Max(y) - w.least) / offset)
	for i := range steps {
		knots = append(knots, w.least+offset*math.Expm1(reach*float64(i+1)/steps))
	}
	slices.Sort(knots)
	var table core.Warp
	for _, from := range knots {
		if to := w.apply(from, logOffset); len(table.To) == 0 || to > table.To[len(table.To)-1] && to <= math.MaxFloat64 {
			table.From, table.To = append(table.From, from), append(table.To, to)
		}
	}
	return table
}
