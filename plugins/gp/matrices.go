package gp

import (
	"slices"

	"github.com/bolab-project/bolab/internal/linalg"
)

// blank makes m, which is no view, a matrix of zeros.
func blank(m *linalg.Matrix, rows, cols int) {
	m.Reshape(rows, cols)
	clear(m.Data)
}

// addScaled computes dst += alpha·src.
func addScaled(dst linalg.Matrix, alpha float64, src linalg.Matrix) {
	for i := range dst.Rows {
		linalg.Axpy(alpha, src.Row(i), dst.Row(i))
	}
}

func transpose(dst, src linalg.Matrix) {
	for i := range src.Rows {
		at := i
		for _, v := range src.Row(i) {
			dst.Data[at] = v
			at += dst.Stride
		}
	}
}

// repeated returns a matrix with values as each of its rows.
func repeated(values []float64, rows int) linalg.Matrix {
	return linalg.Matrix{Rows: rows, Cols: len(values), Data: values}
}

// rowVector returns values as a matrix of one row.
func rowVector(values []float64) linalg.Matrix { return repeated(values, 1) }

func ones(n int) []float64 { return slices.Repeat([]float64{1}, n) }
