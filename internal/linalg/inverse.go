package linalg

import "github.com/bolab-project/bolab/internal/simd"

// Inverse writes the upper triangle of (UᵀU)⁻¹ to dst, whose strict lower
// triangle is scratch space. It reshapes and overwrites work.
func Inverse(dst, u Matrix, work *Matrix) {
	n := u.Rows
	need(u.Cols == n && dst.is(n, n))
	work.Reshape(n, n)
	for i := range n {
		clear(dst.Row(i)[i-i%simd.TileCols:])
		clear(work.Row(i)[:min(i-i%simd.TileCols+simd.TileCols, n)])
		work.Set(i, i, 1)
	}
	// The result is ZᵀZ with Z = U⁻ᵀ. Z is lower triangular, so a strip of its
	// columns starts at the diagonal.
	for j := 0; j < n; j += simd.TileCols {
		width := min(simd.TileCols, n-j)
		out, z := dst.grid().From(0, j), work.grid().From(j, 0)
		strip := z.From(0, j)
		forward(u.grid().From(j, j).T(), strip, n-j, width)
		update(simd.Add, out, z.T(), strip, j, width, n-j)
		gram(simd.Add, out.From(j, 0), strip, width, n-j)
	}
}
