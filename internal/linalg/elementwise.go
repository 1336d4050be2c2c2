package linalg

import "github.com/bolab-project/bolab/internal/simd"

// MulElem computes dst[i][j] = a[i][j]·b[i][j]. dst may be a or b.
func MulElem(dst, a, b Matrix) {
	need(a.is(dst.Rows, dst.Cols) && b.is(dst.Rows, dst.Cols))
	if !dst.empty() {
		simd.MulElem(dst.grid(), a.grid(), b.grid(), dst.Rows, dst.Cols)
	}
}

// ColumnSquares computes sums[j] += Σᵢ a[i][j]².
func ColumnSquares(sums []float64, a Matrix) {
	need(len(sums) == a.Cols)
	if !a.empty() {
		simd.ColumnSquares(&sums[0], a.grid(), a.Rows, a.Cols)
	}
}

// Dot returns Σᵢ a[i]·b[i].
func Dot(a, b []float64) float64 {
	need(len(a) == len(b))
	if len(a) == 0 {
		return 0
	}
	return simd.Dot(&a[0], &b[0], len(a))
}

// Axpy computes y += alpha·x.
func Axpy(alpha float64, x, y []float64) {
	need(len(x) == len(y))
	if len(x) > 0 {
		simd.Product(simd.Add, simd.RowMajor(y, 0), simd.Grid{Origin: &alpha}, simd.RowMajor(x, 0), 1, len(x), 1)
	}
}
