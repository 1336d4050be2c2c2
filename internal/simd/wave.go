package simd

import "math"

// waveTable holds the constants of sin(2πt) and cos(2πt), which are those of
// r = t − n for the integer n nearest to t.
type waveTable struct {
	// shift, when added, rounds to an integer.
	shift, turn float64
	// sine and cosine are the Taylor series in x² of sin(x)/x and cos(x),
	// highest power first. Their errors for |x| ≤ π are below 3e-16.
	sine, cosine [14]float64
}

var waveConstants = waveTable{
	shift: 3 << 51,
	turn:  2 * math.Pi,
	sine: [...]float64{
		-1. / 10888869450418352160768000000, 1. / 15511210043330985984000000, -1. / 25852016738884976640000,
		1. / 51090942171709440000, -1. / 121645100408832000, 1. / 355687428096000, -1. / 1307674368000,
		1. / 6227020800, -1. / 39916800, 1. / 362880, -1. / 5040, 1. / 120, -1. / 6, 1,
	},
	cosine: [...]float64{
		-1. / 403291461126605635584000000, 1. / 620448401733239439360000, -1. / 1124000727777607680000,
		1. / 2432902008176640000, -1. / 6402373705728000, 1. / 20922789888000, -1. / 87178291200,
		1. / 479001600, -1. / 3628800, 1. / 40320, -1. / 720, 1. / 24, -1. / 2, 1,
	},
}

// horner evaluates a polynomial, given highest power first.
func horner(coefficients []float64, x float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = math.FMA(sum, x, c)
	}
	return sum
}

func wavePortable(sine, cosine, turns Grid, table *waveTable, rows, cols int) {
	for i := range rows {
		for j, t := range turns.Row(i, cols) {
			x := table.turn * (t - ((t + table.shift) - table.shift))
			*sine.At(i, j) = horner(table.sine[:], x*x) * x
			if cosine.Origin != nil {
				*cosine.At(i, j) = horner(table.cosine[:], x*x)
			}
		}
	}
}
