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
		border := g.From(0, done)
		forward(g.T(), border, done, n-done)
		update(simd.Subtract, g.From(done, done), border.T(), border, n-done, n-done, done)
	}
	return factorRows(g.From(done, done), n-done, n-done)
}

// factorRows turns the first rows of a matrix with cols columns into those of
// its factor.
func factorRows(a simd.Grid, rows, cols int) bool {
	step := simd.TileRows()
	for i := 0; i < rows; i += step {
		size := min(step, rows-i)
		block, above := a.From(i, i), a.From(0, i)
		simd.Product(simd.Subtract, block, above.T(), above, size, size, i)
		if !factorBlock(block, size) {
			return false
		}
		if rest := cols - i - size; rest > 0 {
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
			row, factor := a.Row(i, n), -pivot[i]
			for j := i; j < n; j++ {
				row[j] = math.FMA(factor, pivot[j], row[j])
			}
		}
	}
	return true
}

// Inverse writes the upper triangle of (UᵀU)⁻¹ to dst, whose strict lower
// triangle is scratch space. It reshapes and overwrites work.
func Inverse(dst, u Matrix, work *Matrix) {
	n := u.Rows
	need(u.Cols == n && dst.is(n, n))
	work.Reshape(n, n)
	// The result is ZᵀZ with Z = U⁻ᵀ. Z is lower triangular, so a strip of its
	// columns starts at the diagonal.
	for j := 0; j < n; j += simd.TileCols {
		width := min(simd.TileCols, n-j)
		strip := work.View(j, j, n-j, width)
		strip.Zero()
		for i := range width {
			strip.Set(i, i, 1)
		}
		SolveT(u.View(j, j, n-j, n-j), strip)
		out := dst.View(0, j, j+width, width)
		out.Zero()
		MulAddT(out, work.View(j, 0, n-j, j+width), strip)
	}
}
