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

// AddGram computes the upper triangle of C += BᵀB. The strict lower triangle is scratch space.
func AddGram(c, b Matrix) {
	need(c.is(b.Cols, b.Cols))
	if !b.empty() {
		gram(simd.Add, c.grid(), b.grid(), b.Cols, b.Rows)
	}
}

// Large operations work on one panel of B at a time, which stays in the cache
// while the rows of A and C pass by. Panels are taken from the top down, so
// their shape has no effect on any result.
const (
	panelRows = 64
	panelCols = 10 * simd.TileCols
)

// panelHeight returns how many of the remaining rows of B to take next.
func panelHeight(a simd.Grid, cols, remaining int) int {
	if remaining < 2*panelRows {
		return remaining
	}
	if a.ColStep == 1 || a.ColStep == -1 {
		// A is read along its rows, which is fastest in long runs, so a narrow
		// panel may as well be tall.
		return min(remaining, panelRows*panelCols/min(cols, panelCols))
	}
	return panelRows
}

// tileRows returns the most rows that one call to simd.Product may cover.
func tileRows(cols int) int {
	if cols <= simd.ThinCols {
		return simd.ThinRows
	}
	return simd.TileRows()
}

// update computes C ± A B.
func update(op simd.Op, c, a, b simd.Grid, rows, cols, depth int) {
	step := tileRows(cols)
	for k := 0; k < depth; {
		height := panelHeight(a, cols, depth-k)
		for j := 0; j < cols; j += panelCols {
			panel, width := b.From(k, j), min(panelCols, cols-j)
			for i := 0; i < rows; i += step {
				simd.Product(op, c.From(i, j), a.From(i, k), panel, min(step, rows-i), width, height)
			}
		}
		k += height
	}
}
