package gp

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// warp is z ∝ log(1 + (y − least)/δ): nearly linear when the offset δ is
// large, and spreading out the best outcomes when it is small. The offset is
// learned, as the logarithm of a multiple of spread. The zero warp changes nothing.
type warp struct {
	// least is the lowest outcome, and spread the distance from there to the median.
	least, spread float64
	// second is the second lowest.
	second float64
	// tame comes first, and brings penalties such as 1e30 down to just above the other outcomes.
	tame core.Warp
	// offset is δ in spreads, and norm is log(1 + 1/offset). [warp.at] sets them.
	offset, norm float64
}

func newWarp(y []float64) warp {
	distinct := slices.Compact(slices.Sorted(slices.Values(y)))
	n := len(distinct)
	if n < 4 {
		return warp{}
	}
	w := warp{least: distinct[0], second: distinct[1], spread: (distinct[(n-1)/2]+distinct[n/2])/2 - distinct[0]}
	// A penalty is this many times further from the best than the outcome below it.
	const gap, tamedGap = 1e5, 3
	for first := n/2 + 1; first < n; first++ {
		if distinct[first]-w.least > gap*(distinct[first-1]-w.least) {
			w.tame = core.Warp{From: distinct, To: slices.Clone(distinct)}
			step := (tamedGap - 1) * (distinct[first-1] - w.least)
			for i := first; i < n; i++ {
				w.tame.To[i] = distinct[first-1] + step*(1+float64(i-first)/float64(n-first))
			}
			break
		}
	}
	return w
}

// excess returns how far an outcome lies above the lowest, in spreads.
func (w *warp) excess(y float64) float64 { return (w.tame.Apply(y) - w.least) / w.spread }

// at returns the warp with the given offset.
func (w warp) at(logOffset float64) warp {
	w.offset = math.Exp(logOffset)
	w.norm = math.Log1p(1 / w.offset)
	return w
}

// apply maps the lowest outcome to 0 and the median to 1. Below the lowest it is a straight line.
func (w *warp) apply(y float64) float64 {
	if w.spread == 0 {
		return y
	}
	u := w.excess(y) / w.offset
	if u > 0 {
		u = math.Log1p(u)
	}
	return u / w.norm
}

// slope returns dz/dy, but for the taming.
func (w *warp) slope(y float64) float64 {
	if w.spread == 0 {
		return 1
	}
	return 1 / (w.spread * (max(w.excess(y), 0) + w.offset) * w.norm)
}

// valueByOffset returns the derivative of z by the offset's logarithm, at a measured outcome.
func (w *warp) valueByOffset(y float64) float64 {
	u := w.excess(y) / w.offset
	return (math.Log1p(u)/((1+w.offset)*w.norm) - u/(1+u)) / w.norm
}

// logSlopeByOffset is like valueByOffset, for the logarithm of the slope.
func (w *warp) logSlopeByOffset(y float64) float64 {
	return 1/((1+w.offset)*w.norm) - w.offset/(w.offset+w.excess(y))
}

// table returns the warp as the host takes it: exact at every outcome, and close between them.
func (w warp) table(y []float64) core.Warp {
	if w.spread == 0 {
		return core.Warp{}
	}
	knots := append(slices.Clone(y), w.least-w.spread)
	const steps = 96
	reach := math.Log1p(4 * w.excess(slices.Max(y)) / w.offset)
	for i := range steps {
		knots = append(knots, w.tame.Undo(w.least+w.spread*w.offset*math.Expm1(reach*float64(i+1)/steps)))
	}
	slices.Sort(knots)
	var table core.Warp
	for _, from := range knots {
		if to := w.apply(from); len(table.To) == 0 || to > table.To[len(table.To)-1] && max(from, to) <= math.MaxFloat64 {
			table.From, table.To = append(table.From, from), append(table.To, to)
		}
	}
	return table
}
