package linalg

import "github.com/bolab-project/bolab/internal/simd"

// MulAdd computes C += A B.
func MulAdd(c, a, b Matrix) {
	need(c.is(a.Rows, b.Cols) && a.Cols == b.Rows)
	if !a.empty() && !b.empty() {
		update(simd.Add, c.grid(), a.grid(), b.grid(), c.Rows, c.Cols, b.Rows)
	}
}

// MulAddT computes C += Aᵀ B.
func MulAddT(c, a, b Matrix) {
	need(c.is(a.Cols, b.Cols) && a.Rows == b.Rows)
	if !a.empty() && !b.empty() {
		update(simd.Add, c.grid(), a.grid().T(), b.grid(), c.Rows, c.Cols, b.Rows)
	}
}

func update(op simd.Op, c, a, b simd.Grid, rows, cols, depth int) {
	step := simd.TileRows()
	for i := 0; i < rows; i += step {
		simd.Product(op, c.From(i, 0), a.From(i, 0), b, min(step, rows-i), cols, depth)
	}
}
