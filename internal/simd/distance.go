package simd

import "math"

// SumDims is the most dimensions that one call to DistanceSums may cover.
const SumDims = 4

// Lanes holds the partial sums of a reduction.
type Lanes [8]float64

// Sum adds the lanes by repeated halving.
func (l *Lanes) Sum() float64 {
	return ((l[0] + l[4]) + (l[2] + l[6])) + ((l[1] + l[5]) + (l[3] + l[7]))
}

// gap returns min((a − b)², limit), or NaN if a − b is NaN.
func gap(a, b, limit float64) float64 {
	square := float64((a - b) * (a - b))
	if limit < square {
		return limit
	}
	return square
}

func distancesPortable(dst, a, bT Grid, weight, limit *float64, rows, cols, dims int) {
	weights, limits := vector(weight, dims), vector(limit, dims)
	for i := range rows {
		out := dst.Row(i, cols)
		clear(out)
		for k, x := range a.Row(i, dims) {
			w, most := weights[k], limits[k]
			for j, y := range bT.Row(k, cols) {
				out[j] = math.FMA(w, gap(x, y, most), out[j])
			}
		}
	}
}

func distanceSumsPortable(sums *[SumDims]Lanes, w, a, bT Grid, limit *float64, rows, cols, dims int) {
	for k, most := range vector(limit, dims) {
		for j, y := range bT.Row(k, cols) {
			lane := &sums[k][j%len(Lanes{})]
			sum := *lane
			for i := range rows {
				sum = math.FMA(*w.At(i, j), gap(*a.At(i, k), y, most), sum)
			}
			*lane = sum
		}
	}
}
