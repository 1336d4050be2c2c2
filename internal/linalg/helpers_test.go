package linalg

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/bolab-project/bolab/internal/simd"
)

// tolerance bounds the error against gonum, relative to the largest element.
const tolerance = 1e-12

// fence fills the space around a test matrix. It is a NaN, so reading it
// spoils a result, and a signalling one, so arithmetic on it changes its bits.
const fence = 0x7ff0_0000_dead_beef

// A trial makes the operands of one call. Their values depend on the seed
// alone, and their strides and alignments differ from one trial to the next.
type trial struct {
	*testing.T
	values, layout *rand.Rand
	fences         []func()
}

// onEveryPath runs compute on each path and checks that the results have the
// same bits and that nothing around the operands was touched.
func onEveryPath(t *testing.T, compute func(*trial) Matrix) {
	t.Helper()
	defer simd.Use(simd.Active())
	var first Matrix
	for _, path := range simd.Supported() {
		simd.Use(path)
		tr := &trial{T: t, values: rand.New(rand.NewPCG(1, 2)), layout: rand.New(rand.NewPCG(3, uint64(path)))}
		got := compute(tr)
		for _, check := range tr.fences {
			check()
		}
		if path == simd.Portable {
			first = got
		}
		tr.same("the portable path", got, first)
	}
}

// blank returns a matrix of NaNs inside a fence.
func (t *trial) blank(rows, cols int) Matrix {
	left, stride := t.layout.IntN(9), cols+8+t.layout.IntN(9)
	outer := Matrix{rows + 2, stride, stride, make([]float64, (rows+2)*stride)}
	for i := range outer.Data {
		outer.Data[i] = math.Float64frombits(fence)
	}
	t.fences = append(t.fences, func() {
		for at, v := range outer.Data {
			i, j := at/stride-1, at%stride-left
			if (i < 0 || i >= rows || j < 0 || j >= cols) && math.Float64bits(v) != fence {
				t.Fatalf("%v: wrote (%d, %d) of a %d×%d matrix", simd.Active(), i, j, rows, cols)
			}
		}
	})
	return outer.View(1, left, rows, cols)
}

func (t *trial) filled(rows, cols int, element func(i, j int) float64) Matrix {
	return fill(t.blank(rows, cols), element)
}

func (t *trial) random(rows, cols int) Matrix {
	return t.filled(rows, cols, func(_, _ int) float64 { return t.values.NormFloat64() })
}

func (t *trial) clone(m Matrix) Matrix { return t.filled(m.Rows, m.Cols, m.At) }

func (t *trial) transpose(m Matrix) Matrix {
	return t.filled(m.Cols, m.Rows, func(i, j int) float64 { return m.At(j, i) })
}

// definite returns the upper triangle of a well-conditioned positive definite
// matrix, with NaN below it. It also serves as a well-conditioned factor.
func (t *trial) definite(n int) Matrix {
	return t.filled(n, n, func(i, j int) float64 {
		switch {
		case i > j:
			return math.NaN()
		case i == j:
			return 3*math.Sqrt(float64(n)) + 3 + t.values.Float64()
		}
		return 2*t.values.Float64() - 1
	})
}

func (t *trial) same(as string, got, want Matrix) {
	t.Helper()
	t.compare(as, got, want, func(g, w float64) bool {
		return math.Float64bits(g) == math.Float64bits(w) || math.IsNaN(g) && math.IsNaN(w)
	})
}

func (t *trial) near(got Matrix, want mat.Matrix) {
	t.Helper()
	rows, cols := want.Dims()
	most := tolerance * max(mat.Max(want), -mat.Min(want))
	t.compare("the reference", got, fill(New(rows, cols), want.At), func(g, w float64) bool { return math.Abs(g-w) <= most })
}

func (t *trial) compare(as string, got, want Matrix, agree func(got, want float64) bool) {
	t.Helper()
	if !got.is(want.Rows, want.Cols) {
		t.Fatalf("shape is %d×%d, want %d×%d", got.Rows, got.Cols, want.Rows, want.Cols)
	}
	for i := range got.Rows {
		for j, w := range want.Row(i) {
			if g := got.At(i, j); !agree(g, w) {
				t.Fatalf("%v: (%d, %d) of %d×%d is %v, but %s gives %v", simd.Active(), i, j, got.Rows, got.Cols, g, as, w)
			}
		}
	}
}

func fill(m Matrix, element func(i, j int) float64) Matrix {
	for i := range m.Rows {
		for j := range m.Cols {
			m.Set(i, j, element(i, j))
		}
	}
	return m
}

// upper returns a copy of m with zeros below the diagonal.
func upper(m Matrix) Matrix {
	out := New(m.Rows, m.Cols)
	for i := range m.Rows {
		copy(out.Row(i)[i:], m.Row(i)[i:])
	}
	return out
}

func dense(m Matrix) *mat.Dense {
	out := mat.NewDense(m.Rows, m.Cols, nil)
	for i := range m.Rows {
		out.SetRow(i, m.Row(i))
	}
	return out
}

func triangular(u Matrix) *mat.TriDense {
	return mat.NewTriDense(u.Rows, mat.Upper, dense(u).RawMatrix().Data)
}

func upTo(n int, more ...int) []int {
	for i := n; i > 0; i-- {
		more = append(more, i)
	}
	return more
}
