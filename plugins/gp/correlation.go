package gp

import (
	"slices"

	"github.com/bolab-project/bolab/internal/linalg"
)

// correlation is R: a sum of terms whose shares add up to 1.
type correlation []term

// term is one kernel over a range of the features.
type term struct {
	kernel kernel
	share  float64
	// first is the first feature, and weights holds 1/ℓ² for it and the following ones.
	first   int
	weights []float64
	limits  []float64
}

// evaluate computes the term's kernel between the rows of a and the columns of
// bT, without its share, and the slope unless that is the zero Matrix.
func (t *term) evaluate(value, slope, a, bT linalg.Matrix) {
	a, bT = t.restrict(a, bT)
	linalg.Distances(value, a, bT, t.weights, t.limits)
	t.kernel.evaluate(value, slope, value)
}

func (t *term) restrict(a, bT linalg.Matrix) (linalg.Matrix, linalg.Matrix) {
	return a.View(0, t.first, a.Rows, len(t.weights)), bT.View(t.first, 0, len(t.weights), bT.Cols)
}

// evaluate computes R between the rows of a and the columns of bT. Slopes is
// nil, or receives each term's slope.
func (c correlation) evaluate(dst linalg.Matrix, slopes []linalg.Matrix, a, bT linalg.Matrix, scratch *linalg.Matrix) {
	for i := range c {
		var slope linalg.Matrix
		if slopes != nil {
			slopes[i].Reshape(dst.Rows, dst.Cols)
			slope = slopes[i]
		}
		if len(c) == 1 {
			c[i].evaluate(dst, slope, a, bT)
			return
		}
		if i == 0 {
			scratch.Reshape(dst.Rows, dst.Cols)
			dst.Zero()
		}
		c[i].evaluate(*scratch, slope, a, bT)
		addScaled(dst, c[i].share, *scratch)
	}
}

// evaluateTall is evaluate without slopes, a few rows at a time so that the terms are summed in the cache.
func (c correlation) evaluateTall(dst, a, bT linalg.Matrix, scratch *linalg.Matrix) {
	for i := 0; i < a.Rows; i += blockRows {
		height := min(blockRows, a.Rows-i)
		c.evaluate(dst.View(i, 0, height, dst.Cols), nil, a.View(i, 0, height, a.Cols), bT, scratch)
	}
}

// addScaled computes dst += alpha·src.
func addScaled(dst linalg.Matrix, alpha float64, src linalg.Matrix) {
	for i := range dst.Rows {
		linalg.Axpy(alpha, src.Row(i), dst.Row(i))
	}
}

// rowVector returns values as a matrix of one row.
func rowVector(values []float64) linalg.Matrix {
	return linalg.Matrix{Rows: 1, Cols: len(values), Stride: len(values), Data: values}
}

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }
