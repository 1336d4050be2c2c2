package simd

import "math"

func mulElemPortable(dst, a, b Grid, rows, cols int) {
	for i := range rows {
		out, y := dst.Row(i, cols), b.Row(i, cols)
		for j, x := range a.Row(i, cols) {
			out[j] = x * y[j]
		}
	}
}

func columnSquaresPortable(sums *float64, a Grid, rows, cols int) {
	out := vector(sums, cols)
	for i := range rows {
		for j, x := range a.Row(i, cols) {
			out[j] = math.FMA(x, x, out[j])
		}
	}
}

// dotPortable sums term i in lane i mod 16, then adds the lanes by repeated
// halving.
func dotPortable(a, b *float64, n int) float64 {
	var lanes [16]float64
	y := vector(b, n)
	for i, x := range vector(a, n) {
		lanes[i%16] = math.FMA(x, y[i], lanes[i%16])
	}
	var half Lanes
	for i := range half {
		half[i] = lanes[i] + lanes[i+8]
	}
	return half.Sum()
}
