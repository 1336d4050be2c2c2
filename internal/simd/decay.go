package simd

import "math"

// Curve is a quadratic in s times exp(−s), where s is Rate·√r² if Root is set
// and Rate·r² otherwise. Value and Slope hold the coefficients of two such
// quadratics, constant term first.
type Curve struct {
	Root         bool
	Rate         float64
	Value, Slope [3]float64
}

// expTable holds the constants of exp(−s) = 2ⁿ·exp(−r), where n is the integer
// nearest to −s/ln 2 and r = s + n·ln 2.
type expTable struct {
	// cutoff is the s beyond which the result is 0. A product of three
	// results is then still a normal number.
	cutoff     float64
	minusLog2E float64
	// shift, when added, rounds to an integer and leaves the exponent field
	// of 2ⁿ in the lowest bits.
	shift           float64
	ln2High, ln2Low float64
	// series is the Taylor series of exp(−r), highest power first. Its
	// relative error for |r| ≤ ln(2)/2 is below 6e-18.
	series [14]float64
}

const ln2High = 0x1.62e42fefa39efp-1

var expConstants = expTable{
	cutoff:     200,
	minusLog2E: -math.Log2E,
	shift:      3<<51 + 1023,
	ln2High:    ln2High,
	ln2Low:     math.Ln2 - ln2High,
	series: [...]float64{
		-1. / 6227020800, 1. / 479001600, -1. / 39916800, 1. / 3628800, -1. / 362880,
		1. / 40320, -1. / 5040, 1. / 720, -1. / 120, 1. / 24, -1. / 6, 1. / 2, -1, 1,
	},
}

// expMinus returns exp(−s) for s from 0 to the cutoff.
func (t *expTable) expMinus(s float64) float64 {
	shifted := math.FMA(s, t.minusLog2E, t.shift)
	n := shifted - t.shift
	r := math.FMA(n, t.ln2Low, math.FMA(n, t.ln2High, s))
	return horner(t.series[:], r) * math.Float64frombits(math.Float64bits(shifted)<<52)
}

func quadratic(c *[3]float64, s float64) float64 {
	return math.FMA(math.FMA(c[2], s, c[1]), s, c[0])
}

func decayPortable(value, slope, r2 Grid, curve *Curve, table *expTable, rows, cols int) {
	for i := range rows {
		for j, x := range r2.Row(i, cols) {
			if curve.Root {
				x = math.Sqrt(x)
			}
			s, e := float64(curve.Rate*x), 0.0
			if s > table.cutoff {
				s = table.cutoff // Keeps the quadratics finite.
			} else {
				e = table.expMinus(s)
			}
			*value.At(i, j) = math.FMA(quadratic(&curve.Value, s), e, *value.At(i, j))
			if slope.Origin != nil {
				*slope.At(i, j) = math.FMA(quadratic(&curve.Slope, s), e, *slope.At(i, j))
			}
		}
	}
}
