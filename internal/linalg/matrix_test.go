package linalg

import (
	"slices"
	"testing"
	"unsafe"
)

func TestViewSharesElements(t *testing.T) {
	m := fill(New(3, 5), func(i, j int) float64 { return float64(10*i + j) })
	m.View(1, 2, 2, 2).Zero()
	m.View(0, 0, 1, 2).CopyFrom(m.View(2, 3, 1, 2))
	for i, want := range [][]float64{{0, 24, 2, 3, 4}, {10, 11, 0, 0, 14}, {20, 21, 0, 0, 24}} {
		if !slices.Equal(m.Row(i), want) {
			t.Errorf("row %d is %v, want %v", i, m.Row(i), want)
		}
	}
}

func TestReshapeReusesStorage(t *testing.T) {
	var m Matrix
	moves := 0
	for n := 100; n <= 200; n++ {
		before := unsafe.SliceData(m.Data)
		m.Reshape(n, n)
		m.Set(n-1, n-1, 1)
		if unsafe.SliceData(m.Data) != before {
			moves++
		}
		if uintptr(unsafe.Pointer(&m.Row(1)[0]))%64 != 0 {
			t.Fatalf("rows of length %d do not start on a cache line", n)
		}
		m.Reshape(3, 3)
	}
	if moves > 8 {
		t.Errorf("growing a row at a time moved the storage %d times", moves)
	}
}

func TestEmptyOperands(t *testing.T) {
	none, flat, thin := New(0, 0), New(0, 2), New(2, 0)
	c := fill(New(2, 2), func(_, _ int) float64 { return 7 })
	MulAdd(c, thin, flat)
	MulAddT(c, flat, flat)
	MulElem(thin, thin, thin)
	Solve(none, flat)
	SolveT(c, thin)
	SolveVec(none, nil)
	SolveTVec(none, nil)
	Inverse(none, none, new(Matrix))
	Axpy(1, nil, nil)
	ColumnSquares(c.Row(0), flat)
	DistanceSums(c.Row(0), flat, flat, c, c.Row(1))
	matern52.Add(flat, flat, flat)
	if !Cholesky(none, 0) || Dot(nil, nil) != 0 || !slices.Equal(c.Data, []float64{7, 7, 7, 7}) {
		t.Errorf("empty operands had an effect: %v", c.Data)
	}
	Distances(c, thin, flat, nil, nil)
	if !slices.Equal(c.Data, make([]float64, 4)) {
		t.Errorf("distances in no dimensions are %v", c.Data)
	}
}

func TestMisfitsPanic(t *testing.T) {
	a, wide, v := New(3, 3), New(3, 4), make([]float64, 4)
	short := Matrix{3, 3, 3, make([]float64, 8)}
	for name, call := range map[string]func(){
		"short data":    func() { MulAdd(New(3, 3), a, short) },
		"View":          func() { a.View(1, 1, 2, 3) },
		"CopyFrom":      func() { a.CopyFrom(wide) },
		"MulAdd":        func() { MulAdd(a, wide, a) },
		"MulAddT":       func() { MulAddT(a, wide, a) },
		"Cholesky":      func() { Cholesky(a, 4) },
		"Solve":         func() { Solve(wide, a) },
		"SolveT":        func() { SolveT(wide, a) },
		"SolveVec":      func() { SolveVec(a, v) },
		"SolveTVec":     func() { SolveTVec(a, v) },
		"Inverse":       func() { Inverse(wide, a, new(Matrix)) },
		"Distances":     func() { Distances(a, a, a, v[:2], v[:3]) },
		"DistanceSums":  func() { DistanceSums(v[:3], a, a, wide, v[:3]) },
		"Add":           func() { matern52.Add(wide, a, wide) },
		"MulElem":       func() { MulElem(a, a, wide) },
		"ColumnSquares": func() { ColumnSquares(v, a) },
		"Dot":           func() { Dot(v, v[1:]) },
		"Axpy":          func() { Axpy(1, v, v[1:]) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			call()
		})
	}
}

// callEverything runs each function on n×n and n×cols matrices from create.
func callEverything(t *testing.T, create func(rows, cols int) Matrix, n, cols int) func() {
	u, inverse, b, c, square := create(n, n), create(n, n), create(n, cols), create(n, cols), create(cols, cols)
	x, y, row := create(1, n).Row(0), create(1, n).Row(0), create(1, cols).Row(0)
	var work Matrix
	return func() {
		fill(u, func(i, j int) float64 { return 1 / float64(1+(i-j)*(i-j)) })
		if !Cholesky(u.View(0, 0, n-1, n-1), 0) || !Cholesky(u, n-1) {
			t.Fatal("the test matrix is not positive definite")
		}
		Inverse(inverse, u, &work)
		for _, solve := range solves {
			solve.matrix(u, b)
			solve.vector(u, x)
		}
		MulAdd(c, b, square)
		MulAddT(square, b, c)
		AddGram(square, b)
		Distances(c, u, b, x, y)
		DistanceSums(x, c, u, b, y)
		matern52.Add(b, c, b)
		Wave(b, c, b)
		MulElem(c, b, c)
		ColumnSquares(row, c)
		Axpy(Dot(x, y), x, y)
	}
}

func TestNoAllocations(t *testing.T) {
	onEveryPath(t, func(t *trial) Matrix {
		if n := testing.AllocsPerRun(3, callEverything(t.T, New, 150, 19)); n != 0 {
			t.Errorf("%v allocations", n)
		}
		return Matrix{}
	})
}
