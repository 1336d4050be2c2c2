package linalg

import "github.com/bolab-project/bolab/internal/simd"

// SolveT computes B ← U⁻ᵀ B by forward substitution. It reads only the upper
// triangle of u, as do the other solves.
func SolveT(u, b Matrix) {
	need(u.is(b.Rows, b.Rows))
	switch {
	case b.empty():
	case b.Stride == 1 && b.Cols == 1: // A vector, which can fill every lane.
		SolveTVec(u, b.grid().T().Row(0, b.Rows))
	default:
		forward(u.grid().T(), b.grid(), b.Rows, b.Cols)
	}
}

// Solve computes B ← U⁻¹ B by back substitution.
func Solve(u, b Matrix) {
	need(u.is(b.Rows, b.Rows))
	if !b.empty() {
		backward(u.grid(), b.grid(), b.Rows, b.Cols)
	}
}

// vectorBlock is the number of unknowns that a solve for one vector finds at a
// time. It is part of SolveVec's order of summation, so it is the same on
// every processor.
const vectorBlock = 8

// SolveTVec computes b ← U⁻ᵀ b, with the same bits as SolveT.
func SolveTVec(u Matrix, b []float64) {
	n := len(b)
	need(u.is(n, n))
	for i := 0; i < n; i += vectorBlock {
		size := min(vectorBlock, n-i)
		block, x := u.grid().From(i, i), simd.RowMajor(b[i:], 1)
		substitute(block.T(), x, size, 1)
		if rest := n - i - size; rest > 0 {
			simd.Product(simd.Subtract, x.From(0, size), x, block.From(0, size), 1, rest, size)
		}
	}
}

// SolveVec computes b ← U⁻¹ b. It sums in another order than Solve.
func SolveVec(u Matrix, b []float64) {
	n := len(b)
	need(u.is(n, n))
	for end := n; end > 0; end -= vectorBlock {
		start := max(0, end-vectorBlock)
		g := u.grid()
		for i := start; i < end && end < n; i++ {
			b[i] -= simd.Dot(g.At(i, end), &b[end], n-end)
		}
		backward(g.From(start, start), simd.RowMajor(b[start:], 1), end-start, 1)
	}
}

// backward computes B ← U⁻¹ B. With the order of the unknowns reversed, an
// upper triangle is a lower one.
func backward(u, b simd.Grid, n, cols int) {
	l := simd.Grid{Origin: u.At(n-1, n-1), RowStep: -u.RowStep, ColStep: -1}
	forward(l, simd.Grid{Origin: b.At(n-1, 0), RowStep: -b.RowStep, ColStep: 1}, n, cols)
}

// forward computes B ← L⁻¹ B for a lower triangle L.
func forward(l, b simd.Grid, n, cols int) {
	for k := 0; k < n; {
		height, panel := panelHeight(l, cols, n-k), b.From(k, 0)
		substitute(l.From(k, k), panel, height, cols)
		if end := k + height; end < n {
			update(simd.Subtract, b.From(end, 0), l.From(end, k), panel, n-end, cols, height)
		}
		k += height
	}
}

// substitute is forward for at most one panel's rows.
func substitute(l, b simd.Grid, n, cols int) {
	step := tileRows(cols)
	for j := 0; j < cols; j += panelCols {
		panel, width := b.From(0, j), min(panelCols, cols-j)
		for i := 0; i < n; i += step {
			simd.Product(simd.Substitute, panel.From(i, 0), l.From(i, 0), panel, min(step, n-i), width, i)
		}
	}
}
