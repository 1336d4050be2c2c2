package explain

import (
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

// heatMap is values on the grid, as shades of one colour.
type heatMap struct {
	// The middles of the outer pixels of depths lie on the edges of the box.
	figure.Box
	depths *image.Gray
	colour color.NRGBA
}

// newHeatMap returns the map of a depth, from 0 to 1, at each setting of the grid.
func newHeatMap(box figure.Box, colour color.NRGBA, side int, depth func(i int) float64) heatMap {
	depths := image.NewGray(image.Rect(0, 0, side, side))
	for i := range side * side {
		depths.SetGray(i%side, side-1-i/side, color.Gray{Y: uint8(math.Round(255 * depth(i)))})
	}
	return heatMap{box, depths, colour}
}

// Depths are interpolated and then cut into so many shades, whose edges are contours.
const shades = 10

func shade(colour color.NRGBA, i int) color.NRGBA {
	return figure.Tint(colour, float64(1+2*i)/(2*shades))
}

// ramp spreads values from 0 to 1. It is logarithmic as far as it takes to bring
// their median to the middle, so that a few steep walls do not hide the valleys.
type ramp struct {
	low, span float64
	// bend is 0 for a straight ramp.
	bend float64
}

func rampOf(values []float64) ramp {
	sorted := slices.Sorted(slices.Values(values))
	r := ramp{low: sorted[0], span: max(sorted[len(sorted)-1]-sorted[0], math.SmallestNonzeroFloat64)}
	const leastShare = 1e-6
	if median := max((sorted[len(sorted)/2]-r.low)/r.span, leastShare); median < 0.5 {
		r.bend = (1 - 2*median) / (median * median)
	}
	return r
}

func (r ramp) share(value float64) float64 {
	share := min(max((value-r.low)/r.span, 0), 1)
	if r.bend == 0 {
		return share
	}
	return math.Log1p(r.bend*share) / math.Log1p(r.bend)
}

// value is the inverse of share.
func (r ramp) value(share float64) float64 {
	if r.bend != 0 {
		share = math.Expm1(share*math.Log1p(r.bend)) / r.bend
	}
	return r.low + share*r.span
}

// heightsOf returns a verdict's scores on the grid, and at its choice, with the highest as 1.
// Gains and probabilities stay in proportion, and the lowest of other scores is 0.
func heightsOf(v trace.Verdict) (heights []float64, chosen float64) {
	least, most := min(slices.Min(v.Scores), v.Score), max(slices.Max(v.Scores), v.Score)
	heightOf := func(score float64) float64 {
		switch {
		case v.Logarithmic:
			return math.Exp(score - most)
		case least == most:
			return 1
		}
		return (score/2 - least/2) / (most/2 - least/2) // halves cannot overflow
	}
	for _, score := range v.Scores {
		heights = append(heights, heightOf(score))
	}
	return heights, heightOf(v.Score)
}
