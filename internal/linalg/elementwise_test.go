package linalg

import (
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestMulElem(t *testing.T) {
	forShapes(t, func(t *trial, rows, cols int) Matrix {
		dst, a, b := t.blank(rows, cols), t.random(rows, cols), t.random(rows, cols)
		var want mat.Dense
		want.MulElem(dense(a), dense(b))
		MulElem(dst, a, b)
		t.near(dst, &want)
		MulElem(a, a, b)
		t.same("a separate output", a, dst)
		return dst
	})
}

func TestColumnSquares(t *testing.T) {
	forShapes(t, func(t *trial, rows, cols int) Matrix {
		sums, a := t.random(1, cols), t.random(rows, cols)
		want, d := dense(sums), dense(a)
		want.Apply(func(_, j int, start float64) float64 { return start + mat.Dot(d.ColView(j), d.ColView(j)) }, want)
		ColumnSquares(sums.Row(0), a)
		t.near(sums, want)
		return sums
	})
}

func TestDot(t *testing.T) {
	for _, n := range upTo(50, 1001) {
		// With the tiny scale every term underflows to a zero with a sign.
		for _, scale := range []float64{1, 1e-200} {
			onEveryPath(t, func(t *trial) Matrix {
				a := t.filled(1, n, func(_, _ int) float64 { return scale * t.values.Float64() }).Row(0)
				b := t.filled(1, n, func(_, _ int) float64 { return -scale * t.values.Float64() }).Row(0)
				got := Matrix{1, 1, 1, []float64{Dot(a, b)}}
				t.near(got, mat.NewDense(1, 1, []float64{floats.Dot(a, b)}))
				return got
			})
		}
	}
}

func TestAxpy(t *testing.T) {
	for _, n := range upTo(60, 1001) {
		onEveryPath(t, func(t *trial) Matrix {
			x, y := t.random(1, n), t.random(1, n)
			want := dense(y)
			floats.AddScaled(want.RawRowView(0), -1.7, x.Row(0))
			Axpy(-1.7, x.Row(0), y.Row(0))
			t.near(y, want)
			return y
		})
	}
}
