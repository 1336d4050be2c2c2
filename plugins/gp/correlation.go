package gp

import "github.com/bolab-project/bolab/internal/linalg"

// correlation is R: a sum of kernels whose shares add up to 1. The first term
// is over all the features, and each additive one after it over a single feature.
// The plane of a trend comes last, with a variance of its own.
type correlation []term

// term is the kernels of one distance.
type term struct {
	kernels []kernel
	// first is the first feature, and weights holds 1/ℓ² for it and the following ones.
	first   int
	weights []float64
	limits  []float64
}

// distances computes the term's r² between the rows of a and the columns of bT.
func (t *term) distances(r2, a, bT linalg.Matrix) {
	a, bT = t.restrict(a, bT)
	linalg.Distances(r2, a, bT, t.weights, t.limits)
}

func (t *term) restrict(a, bT linalg.Matrix) (linalg.Matrix, linalg.Matrix) {
	return a.View(0, t.first, a.Rows, len(t.weights)), bT.View(t.first, 0, len(t.weights), bT.Cols)
}

// tile is a number of elements for which a few matrices stay in the nearest cache.
const tile = 1536

// evaluate computes R between the rows of a and the columns of bT. Slopes is
// nil, or receives each term's derivative by its r².
func (c correlation) evaluate(dst linalg.Matrix, slopes []linalg.Matrix, a, bT linalg.Matrix, r2 *linalg.Matrix) {
	for t := range slopes {
		blank(&slopes[t], dst.Rows, dst.Cols)
	}
	step := (tile/max(dst.Cols, 1)/blockRows + 1) * blockRows
	for i := 0; i < dst.Rows; i += step {
		height := min(step, dst.Rows-i)
		value, rows, slope := dst.View(i, 0, height, dst.Cols), a.View(i, 0, height, a.Cols), linalg.Matrix{}
		value.Zero()
		r2.Reshape(height, dst.Cols)
		for t := range c {
			if slopes != nil {
				slope = slopes[t].View(i, 0, height, dst.Cols)
			}
			c[t].distances(*r2, rows, bT)
			for k := range c[t].kernels {
				c[t].kernels[k].add(value, slope, *r2)
			}
		}
	}
}
