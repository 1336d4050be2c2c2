package simd

import "unsafe"

// Grid locates the elements of a matrix whose shape is known to the caller.
// Steps count elements and may be negative, so that transposing or reversing a
// matrix moves no data. Kernels need a ColStep of 1 unless they say otherwise.
type Grid struct {
	Origin           *float64
	RowStep, ColStep int
}

// RowMajor returns the grid whose rows start stride elements apart in data.
func RowMajor(data []float64, stride int) Grid {
	return Grid{unsafe.SliceData(data), stride, 1}
}

// At returns the address of element (i, j), which must exist.
func (g Grid) At(i, j int) *float64 {
	return (*float64)(unsafe.Add(unsafe.Pointer(g.Origin), 8*(i*g.RowStep+j*g.ColStep)))
}

// From returns the grid that starts at element (i, j), which must exist.
func (g Grid) From(i, j int) Grid { return Grid{g.At(i, j), g.RowStep, g.ColStep} }

// T returns the transpose.
func (g Grid) T() Grid { return Grid{g.Origin, g.ColStep, g.RowStep} }

// Row returns the first n elements of row i. ColStep must be 1.
func (g Grid) Row(i, n int) []float64 { return unsafe.Slice(g.At(i, 0), n) }

func vector(first *float64, n int) []float64 { return unsafe.Slice(first, n) }
