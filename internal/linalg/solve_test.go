package linalg

import (
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

var solves = []struct {
	name      string
	transpose blas.Transpose
	matrix    func(u, b Matrix)
	vector    func(u Matrix, b []float64)
}{
	{"forward", blas.Trans, SolveT, SolveTVec},
	{"backward", blas.NoTrans, Solve, SolveVec},
}

func referenceSolve(transpose blas.Transpose, u, b Matrix) *mat.Dense {
	x := dense(b)
	blas64.Trsm(blas.Left, transpose, 1, triangular(u).RawTriangular(), x.RawMatrix())
	return x
}

func TestSolves(t *testing.T) {
	shapes := [][2]int{{100, 16}, {133, 77}, {301, 3}, {530, 19}, {420, 70}, {40, 530}, {1100, 17}, {200, 250}}
	for _, n := range upTo(17) {
		for _, cols := range []int{1, 3, 4, 7, 8, 11, 12, 16, 21, 24, 29, 33} {
			shapes = append(shapes, [2]int{n, cols})
		}
	}
	for _, solve := range solves {
		t.Run(solve.name, func(t *testing.T) {
			for _, shape := range shapes {
				n, cols := shape[0], shape[1]
				onEveryPath(t, func(t *trial) Matrix {
					u, b := t.definite(n), t.random(n, cols)
					want, alone := referenceSolve(solve.transpose, u, b), t.clone(b.View(0, cols/2, n, 1))
					solve.matrix(u, b)
					t.near(b, want)
					solve.matrix(u, alone)
					t.same("solving in a batch", alone, b.View(0, cols/2, n, 1))
					return b
				})
			}
		})
	}
}

func TestVectorSolves(t *testing.T) {
	for _, solve := range solves {
		t.Run(solve.name, func(t *testing.T) {
			for _, n := range upTo(42, 100, 333) {
				onEveryPath(t, func(t *trial) Matrix {
					u, b := t.definite(n), t.random(1, n)
					column := t.transpose(b)
					solve.vector(u, b.Row(0))
					t.near(b, referenceSolve(solve.transpose, u, column).T())
					if solve.transpose == blas.Trans {
						packed := fill(New(n, 1), column.At)
						SolveT(u, column)
						SolveT(u, packed)
						t.same("a padded column", packed, column)
						t.same("SolveT", b, t.transpose(column))
					}
					return b
				})
			}
		})
	}
}
