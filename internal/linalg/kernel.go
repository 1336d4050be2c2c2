package linalg

import "github.com/bolab-project/bolab/internal/simd"

// Distances computes the weighted squared distances between the rows of a and
// the columns of bT:
//
//	dst[i][j] = Σₖ weight[k]·min((a[i][k] − bT[k][j])², limit[k])
//
// A limit of 1 suits a column of category indices, and +Inf a numeric one.
func Distances(dst, a, bT Matrix, weight, limit []float64) {
	dims := len(limit)
	need(a.is(dst.Rows, dims) && bT.is(dims, dst.Cols) && len(weight) == dims)
	if dims == 0 || dst.empty() {
		dst.Zero()
		return
	}
	simd.Distances(dst.grid(), a.grid(), bT.grid(), &weight[0], &limit[0], dst.Rows, dst.Cols, dims)
}

// sumRows is the number of rows that DistanceSums walks down before it moves
// to the next columns. It is part of the order of summation.
const sumRows = 32

// DistanceSums adds the gradient of Σᵢⱼ w[i][j]·dst[i][j] with respect to the
// weights of Distances:
//
//	sums[k] += Σᵢⱼ w[i][j]·min((a[i][k] − bT[k][j])², limit[k])
func DistanceSums(sums []float64, w, a, bT Matrix, limit []float64) {
	dims := len(limit)
	need(a.is(w.Rows, dims) && bT.is(dims, w.Cols) && len(sums) == dims)
	if dims == 0 || w.empty() {
		return
	}
	wg, ag, bg := w.grid(), a.grid(), bT.grid()
	for k := 0; k < dims; k += simd.SumDims {
		var lanes [simd.SumDims]simd.Lanes
		count := min(simd.SumDims, dims-k)
		for i := 0; i < w.Rows; i += sumRows {
			rows := min(sumRows, w.Rows-i)
			simd.DistanceSums(&lanes, wg.From(i, 0), ag.From(i, k), bg.From(k, 0), &limit[k], rows, w.Cols, count)
		}
		for d := range count {
			sums[k+d] += lanes[d].Sum()
		}
	}
}

// Decay is a function of a squared distance r², and a second one of the same
// form for its slope:
//
//	s     = Rate·√r² if Root, otherwise Rate·r²
//	value = (Value[0] + Value[1]·s + Value[2]·s²)·exp(−s)
//	slope = (Slope[0] + Slope[1]·s + Slope[2]·s²)·exp(−s)
//
// Rate is positive. The exponential is good to one unit in the last place, and
// is exactly 0 for s > 200 so that later products do not become subnormal.
type Decay struct {
	Root         bool
	Rate         float64
	Value, Slope [3]float64
}

// Add adds d at each element of r2, which must not be negative, to value and to
// slope, which is the zero Matrix if it is not wanted.
func (d *Decay) Add(value, slope, r2 Matrix) {
	need(value.is(r2.Rows, r2.Cols) && (slope.is(0, 0) || slope.is(r2.Rows, r2.Cols)))
	if r2.empty() {
		return
	}
	simd.Decay(value.grid(), slope.optionalGrid(), r2.grid(), (*simd.Curve)(d), r2.Rows, r2.Cols)
}

// Wave computes sin(2πt) and cos(2πt), to within 2e-15, for each element t of
// turns, which must be below 2⁵¹ in size. Either output may be turns itself, and
// cosine is the zero Matrix if it is not wanted.
func Wave(sine, cosine, turns Matrix) {
	need(sine.is(turns.Rows, turns.Cols) && (cosine.is(0, 0) || cosine.is(turns.Rows, turns.Cols)))
	if !turns.empty() {
		simd.Wave(sine.grid(), cosine.optionalGrid(), turns.grid(), turns.Rows, turns.Cols)
	}
}
