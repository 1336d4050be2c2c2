package linalg

import "github.com/bolab-project/bolab/internal/simd"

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
