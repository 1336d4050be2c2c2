package loop

import (
	"math"
	"slices"
)

// scale standardises an outcome. It centres on the median of the distinct
// values, so that a huge one, however frequent, does not wipe out the digits that tell the others apart.
type scale struct {
	// exponent is a power of two that is taken out first, to keep squares finite.
	exponent          int
	median, deviation float64
}

func scaleOf(values []float64) scale {
	sorted := slices.Sorted(slices.Values(values))
	n := len(sorted)
	var s scale
	_, s.exponent = math.Frexp(max(math.Abs(sorted[0]), math.Abs(sorted[n-1])))
	for i, v := range sorted {
		sorted[i] = math.Ldexp(v, -s.exponent)
	}
	distinct := slices.Compact(slices.Clone(sorted))
	s.median = distinct[(len(distinct)-1)/2]
	var sum, squares float64
	for _, v := range sorted {
		sum += v - s.median
		squares += (v - s.median) * (v - s.median)
	}
	if s.deviation = math.Sqrt((squares - sum*sum/float64(n)) / float64(n)); !(s.deviation > 0) {
		s.deviation = 1
	}
	return s
}

func (s scale) apply(v float64) float64 { return (math.Ldexp(v, -s.exponent) - s.median) / s.deviation }

func (s scale) undo(y float64) float64 { return math.Ldexp(y*s.deviation+s.median, s.exponent) }

// unit returns the size of one standardised unit.
func (s scale) unit() float64 {
	return min(max(math.Ldexp(s.deviation, s.exponent), math.SmallestNonzeroFloat64), math.MaxFloat64)
}
