package linalg

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

func (t *trial) factor(a Matrix, done int) {
	t.Helper()
	if !Cholesky(a, done) {
		t.Fatalf("refused a positive definite matrix of order %d with %d done", a.Rows, done)
	}
}

func TestCholesky(t *testing.T) {
	for _, n := range upTo(42, 100, 131, 257, 451) {
		onEveryPath(t, func(t *trial) Matrix {
			a := t.definite(n)
			u, want := t.clone(a), triangular(a)
			t.factor(u, 0)
			u = upper(u)
			raw := mat.NewSymDense(n, want.RawTriangular().Data).RawSymmetric()
			if _, ok := lapack64.Potrf(raw); !ok {
				t.Fatal("the test matrix is not positive definite")
			}
			t.near(u, want)
			for _, done := range []int{1, n / 2, max(0, n-3), max(0, n-2), n - 1, n} {
				grown := t.clone(a)
				grown.View(0, 0, done, done).CopyFrom(u.View(0, 0, done, done))
				t.factor(grown, done)
				t.same("factorising from scratch", upper(grown), u)
			}
			return u
		})
	}
}

func TestCholeskyRefuses(t *testing.T) {
	const n = 29
	for _, bad := range []struct {
		i, j  int
		value float64
	}{
		{0, 0, 0}, {0, 0, -1}, {13, 13, 0}, {n - 1, n - 1, -1}, {2, 20, 100},
		{0, 0, math.NaN()}, {3, n - 1, math.NaN()}, {n - 1, n - 1, math.NaN()},
		{9, 9, math.Inf(1)}, {9, 10, math.Inf(1)}, {0, n - 1, math.Inf(-1)},
	} {
		for _, done := range []int{0, bad.j} {
			onEveryPath(t, func(t *trial) Matrix {
				a := t.definite(n)
				a.Set(bad.i, bad.j, bad.value)
				lead := a.View(0, 0, done, done)
				t.factor(lead, 0)
				before := upper(lead)
				if Cholesky(a, done) {
					t.Errorf("accepted %+v with %d done", bad, done)
				}
				t.same("the finished block", upper(lead), before)
				return before
			})
		}
	}
}

func TestInverse(t *testing.T) {
	var work Matrix
	for _, n := range upTo(50, 100, 131, 451) {
		onEveryPath(t, func(t *trial) Matrix {
			u, dst := t.definite(n), t.blank(n, n)
			for i := range work.Data {
				work.Data[i] = math.NaN()
			}
			Inverse(dst, u, &work)
			want := triangular(u)
			if _, ok := lapack64.Potri(want.RawTriangular()); !ok {
				t.Fatal("the test matrix is singular")
			}
			t.near(upper(dst), want)
			return upper(dst)
		})
	}
}
