// Package logwarp transforms an outcome so as to stress the good results.
package logwarp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
)

// New returns the warp log(y − min + δ·(median − min)), standardised. It
// keeps a few very bad results from taking all of a model's attention. It changes
// nothing if most outcomes equal the least.
func New(y []float64, delta float64) core.Warp {
	const knots = 48
	sorted := slices.Sorted(slices.Values(y))
	least, span := sorted[0], sorted[len(y)-1]-sorted[0]
	if sorted[len(y)/2] == least {
		return core.Warp{}
	}
	offset := max(delta*(sorted[len(y)/2]-least), 1e-30*span)
	var warp core.Warp
	for k := range knots {
		to := math.Log1p(span/offset) * float64(k) / (knots - 1)
		if from := least + offset*math.Expm1(to); k == 0 || from > warp.From[len(warp.From)-1] {
			warp.From, warp.To = append(warp.From, from), append(warp.To, to)
		}
	}
	for i, v := range sorted {
		sorted[i] = warp.Apply(v)
	}
	mean, std := stat.MeanStdDev(sorted, nil)
	for k, to := range warp.To {
		warp.To[k] = (to - mean) / std
	}
	return warp
}
