package linalg

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/internal/simd"
)

// measure times run on the active path, which BOLAB_SIMD can cap. flops is 0
// where a rate would mean little.
func measure(b *testing.B, name string, flops int, run func()) {
	b.Run(fmt.Sprintf("%s/%v", name, simd.Active()), func(b *testing.B) {
		for b.Loop() {
			run()
		}
		if flops > 0 {
			b.ReportMetric(float64(flops)*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		}
	})
}

func uniform(rows, cols int) Matrix {
	rng := rand.New(rand.NewPCG(1, 2))
	return fill(New(rows, cols), func(_, _ int) float64 { return rng.Float64() })
}

// process holds the matrices of a Gaussian process.
type process struct {
	x, xT, u, slope, inverse, work Matrix
	weight, limit, sums            []float64
}

func newProcess(n int) *process {
	const dims = 6
	x := uniform(n, dims)
	p := &process{
		x: x, xT: fill(New(dims, n), func(k, i int) float64 { return x.At(i, k) }),
		u: New(n, n), slope: New(n, n), inverse: New(n, n),
		weight: slices.Repeat([]float64{4}, dims),
		limit:  slices.Repeat([]float64{math.Inf(1)}, dims),
		sums:   make([]float64, dims),
	}
	p.covariance()
	return p
}

// triangle visits blocks of rows that cover the upper triangle.
func (p *process) triangle(visit func(i, rows, cols int)) {
	const height = 16
	for i, n := 0, p.x.Rows; i < n; i += height {
		visit(i, min(height, n-i), n-i)
	}
}

func (p *process) covariance() {
	p.triangle(func(i, rows, cols int) {
		k, slope := p.u.View(i, i, rows, cols), p.slope.View(i, i, rows, cols)
		p.work.Reshape(rows, cols)
		Distances(p.work, p.x.View(i, 0, rows, p.x.Cols), p.xT.View(0, i, p.x.Cols, cols), p.weight, p.limit)
		k.Zero()
		slope.Zero()
		matern52.Add(k, slope, p.work)
	})
	for i := range p.u.Rows {
		p.u.Row(i)[i] += 0.01
	}
}

func (p *process) factor() Matrix {
	if !Cholesky(p.u, 0) {
		panic("the covariance is not positive definite")
	}
	return p.u
}

// step does the heavy part of one evaluation of the likelihood and its gradient.
func (p *process) step() {
	p.covariance()
	Inverse(p.inverse, p.factor(), &p.work)
	p.triangle(func(i, rows, cols int) {
		w := p.inverse.View(i, i, rows, cols)
		MulElem(w, w, p.slope.View(i, i, rows, cols))
		DistanceSums(p.sums, w, p.x.View(i, 0, rows, p.x.Cols), p.xT.View(0, i, p.x.Cols, cols), p.limit)
	})
}

var orders = []int{20, 50, 100, 200, 500, 1000, 2000}

func BenchmarkLikelihoodStep(b *testing.B) {
	for _, n := range orders {
		measure(b, fmt.Sprint(n), 0, newProcess(n).step)
	}
}

// The factorisations and solves work in place, so their times include
// restoring the input.

func BenchmarkCholesky(b *testing.B) {
	for _, n := range orders {
		a, u := newProcess(n).u, New(n, n)
		for _, done := range []int{0, n - 1} {
			measure(b, fmt.Sprintf("%d/done=%d", n, done), (n*n*n-done*done*done)/3, func() {
				if done == 0 {
					for i := range n {
						copy(u.Row(i)[i:], a.Row(i)[i:])
					}
				} else {
					for i := range n {
						u.Set(i, done, a.At(i, done))
					}
				}
				Cholesky(u, done)
			})
			u.CopyFrom(newProcess(n).factor())
		}
	}
}

func BenchmarkInverse(b *testing.B) {
	for _, n := range orders {
		p := newProcess(n)
		u := p.factor()
		measure(b, fmt.Sprint(n), 2*n*n*n/3, func() { Inverse(p.inverse, u, &p.work) })
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, n := range []int{25, 100, 500, 2000} {
		u := newProcess(n).factor()
		for _, solve := range solves {
			start, x := uniform(1, n).Row(0), make([]float64, n)
			measure(b, fmt.Sprintf("%s/%d", solve.name, n), n*n, func() {
				copy(x, start)
				solve.vector(u, x)
			})
			for _, cols := range []int{1, 4, 8, 10, 16, 32, 96, 500} {
				start, x := uniform(n, cols), New(n, cols)
				measure(b, fmt.Sprintf("%s/%dx%d", solve.name, n, cols), n*n*cols, func() {
					copy(x.Data, start.Data)
					solve.matrix(u, x)
				})
			}
		}
	}
}

// BenchmarkSolveFromMemory takes copies of a factor in turn, so that none stays in the cache.
func BenchmarkSolveFromMemory(b *testing.B) {
	const n = 1000
	u, copies, turn := newProcess(n).factor(), make([]Matrix, 32), 0
	for i := range copies {
		copies[i] = upper(u)
	}
	for _, solve := range solves {
		for _, cols := range []int{4, 10, 32} {
			start, x := uniform(n, cols), New(n, cols)
			measure(b, fmt.Sprintf("%s/%dx%d", solve.name, n, cols), n*n*cols, func() {
				copy(x.Data, start.Data)
				solve.matrix(copies[turn%len(copies)], x)
				turn++
			})
		}
	}
}

func BenchmarkProduct(b *testing.B) {
	for _, s := range [][3]int{
		{1, 16, 100}, {1, 256, 100}, {7, 16, 100}, {256, 1, 100}, {256, 7, 100}, {100, 100, 100},
		{1, 256, 2000}, {12, 256, 2000}, {256, 1, 2000}, {256, 16, 2000}, {1000, 1000, 1000},
	} {
		rows, cols, depth := s[0], s[1], s[2]
		c, a, aT, right := New(rows, cols), uniform(rows, depth), uniform(depth, rows), uniform(depth, cols)
		name, flops := fmt.Sprintf("%dx%dx%d", rows, cols, depth), 2*rows*cols*depth
		measure(b, "MulAdd/"+name, flops, func() { MulAdd(c, a, right) })
		measure(b, "MulAddT/"+name, flops, func() { MulAddT(c, aT, right) })
	}
}

func BenchmarkElementwise(b *testing.B) {
	const n = 96
	p := newProcess(n)
	for _, cols := range []int{16, n} {
		r2, value, slope := uniform(n, cols), New(n, cols), New(n, cols)
		bT, sums, name := uniform(p.x.Cols, cols), make([]float64, cols), fmt.Sprintf("/%dx%d", n, cols)
		measure(b, "Distances"+name, 0, func() { Distances(value, p.x, bT, p.weight, p.limit) })
		measure(b, "DistanceSums"+name, 0, func() { DistanceSums(p.sums, r2, p.x, bT, p.limit) })
		measure(b, "Decay"+name, 0, func() { matern52.Add(value, slope, r2) })
		measure(b, "MulElem"+name, 0, func() { MulElem(value, r2, r2) })
		measure(b, "ColumnSquares"+name, 0, func() { ColumnSquares(sums, r2) })
	}
	measure(b, fmt.Sprint("Dot/", n), 2*n, func() { Dot(p.u.Row(0), p.u.Row(1)) })
	measure(b, fmt.Sprint("Axpy/", n), 2*n, func() { Axpy(1e-9, p.u.Row(0), p.u.Row(1)) })
}
