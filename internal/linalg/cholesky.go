package linalg

import (
	"math"

	"github.com/bolab-project/bolab/internal/simd"
)

// Cholesky overwrites the upper triangle of the symmetric matrix A with U such
// that A = UᵀU. The leading done×done block already holds its factor and is
// kept. The strict lower triangle is scratch space.
//
// It reports whether A is finite and positive definite. If not, the columns
// from done on are undefined.
func Cholesky(a Matrix, done int) bool {
	n := a.Rows
	need(a.Cols == n && 0 <= done && done <= n)
	if done == n {
		return true
	}
	g := a.grid()
	if done > 0 {
		solveBorder(a, done)
		gram(simd.Subtract, g.From(done, done), g.From(0, done), n-done, done)
	}
	return factor(g.From(done, done), n-done)
}

// factor factorises a panel of rows, takes its part out of the rows below, and
// goes on with those.
func factor(a simd.Grid, n int) bool {
	for {
		height := panelHeight(a.T(), n, n)
		if !factorPanel(a, height) {
			return false
		}
		if n -= height; n == 0 {
			return true
		}
		right := a.From(0, height)
		substitute(a.T(), right, height, n)
		a = a.From(height, height)
		gram(simd.Subtract, a, right, n, height)
	}
}

// fewColumns is the most columns that are faster solved one at a time.
const fewColumns = 2

// solveBorder computes the factor's first done rows in the new columns.
func solveBorder(a Matrix, done int) {
	u, border := a.View(0, 0, done, done), a.View(0, done, done, a.Cols-done)
	if border.Cols > fewColumns {
		SolveT(u, border)
		return
	}
	scratch, g := a.Row(done)[:done], border.grid()
	for j := range border.Cols {
		for i := range scratch {
			scratch[i] = *g.At(i, j)
		}
		SolveTVec(u, scratch)
		for i, x := range scratch {
			*g.At(i, j) = x
		}
	}
}

// gram computes the upper triangle of C ± BᵀB for an n×n matrix C.
func gram(op simd.Op, c, b simd.Grid, n, depth int) {
	step := simd.TileRows()
	for k := 0; k < depth; k += panelRows {
		height, panel := min(panelRows, depth-k), b.From(k, 0)
		for j := 0; j < n; j += panelCols {
			end := min(j+panelCols, n)
			for i := 0; i < end; i += step {
				start, rows := max(i, j), min(step, end-i)
				simd.Product(op, c.From(i, start), panel.From(0, i).T(), panel.From(0, start), rows, end-start, height)
			}
		}
	}
}

// factorPanel factorises a panel's diagonal block, a few rows at a time.
func factorPanel(a simd.Grid, n int) bool {
	step := simd.TileRows()
	for i := 0; i < n; i += step {
		size := min(step, n-i)
		block, above := a.From(i, i), a.From(0, i)
		simd.Product(simd.Subtract, block, above.T(), above, size, size, i)
		if !factorBlock(block, size) {
			return false
		}
		if rest := n - i - size; rest > 0 {
			simd.Product(simd.Substitute, block.From(0, size), above.T(), above.From(0, size), size, rest, i)
		}
	}
	return true
}

// factorBlock factorises a small block, rounding as simd.Substitute does.
func factorBlock(a simd.Grid, n int) bool {
	for k := range n {
		pivot := a.Row(k, n)
		if !(pivot[k] > 0 && pivot[k] <= math.MaxFloat64) {
			return false
		}
		pivot[k] = math.Sqrt(pivot[k])
		scale := 1 / pivot[k]
		for j := k + 1; j < n; j++ {
			pivot[j] *= scale
		}
		for i := k + 1; i < n; i++ {
			row, multiple := a.Row(i, n), -pivot[i]
			for j := i; j < n; j++ {
				row[j] = math.FMA(multiple, pivot[j], row[j])
			}
		}
	}
	return true
}
