package linalg

import (
	"unsafe"

	"github.com/bolab-project/bolab/internal/simd"
)

// line is the number of elements in a cache line.
const line = 8

// Matrix is a row-major matrix: element (i, j) is Data[i*Stride+j]. Copies of
// a Matrix share its elements.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float64
}

// New returns a matrix of zeros. Its Stride may exceed cols.
func New(rows, cols int) Matrix {
	need(rows >= 0 && cols >= 0)
	stride := strideFor(cols)
	return Matrix{rows, cols, stride, aligned(rows * stride)}
}

// Reshape gives m a new shape and undefined contents. It reuses m's storage
// where that is large enough, so m must not be a view of a matrix still in use.
func (m *Matrix) Reshape(rows, cols int) {
	need(rows >= 0 && cols >= 0)
	stride := strideFor(cols)
	size := rows * stride
	if size > cap(m.Data) {
		m.Data = aligned(size + size/4)
	}
	*m = Matrix{rows, cols, stride, m.Data[:size]}
}

// strideFor pads rows to whole cache lines. Long rows get an odd number of
// lines, which spreads a column over all the cache's sets.
func strideFor(cols int) int {
	if cols <= line/2 {
		return cols
	}
	lines := (cols + line - 1) / line
	if lines > 4 {
		lines |= 1
	}
	return lines * line
}

// aligned returns n zeros that start on a cache line.
func aligned(n int) []float64 {
	data := make([]float64, n+line-1)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) / 8 % line)
	return data[skip : skip+n]
}

// Row returns row i, which shares m's elements.
func (m Matrix) Row(i int) []float64 {
	if m.Cols == 0 {
		return nil
	}
	start := i * m.Stride
	return m.Data[start : start+m.Cols : start+m.Cols]
}

// At returns element (i, j).
func (m Matrix) At(i, j int) float64 { return m.Row(i)[j] }

// Set sets element (i, j) to v.
func (m Matrix) Set(i, j int, v float64) { m.Row(i)[j] = v }

// View returns the rows×cols block at (i, j), which shares m's elements.
func (m Matrix) View(i, j, rows, cols int) Matrix {
	need(i|j|rows|cols|(m.Rows-i-rows)|(m.Cols-j-cols) >= 0)
	if rows == 0 || cols == 0 {
		return Matrix{rows, cols, m.Stride, nil}
	}
	start := i*m.Stride + j
	end := start + (rows-1)*m.Stride + cols
	return Matrix{rows, cols, m.Stride, m.Data[start:end:end]}
}

// Zero sets every element to zero.
func (m Matrix) Zero() {
	for i := range m.Rows {
		clear(m.Row(i))
	}
}

// CopyFrom copies the elements of src, which has m's shape.
func (m Matrix) CopyFrom(src Matrix) {
	need(src.is(m.Rows, m.Cols))
	for i := range m.Rows {
		copy(m.Row(i), src.Row(i))
	}
}

func (m *Matrix) is(rows, cols int) bool { return m.Rows == rows && m.Cols == cols }

func (m *Matrix) empty() bool { return m.Rows == 0 || m.Cols == 0 }

// grid hands m to the kernels, which check no bounds, so it checks that Data
// holds every element.
func (m *Matrix) grid() simd.Grid {
	need(m.Rows > 0 && m.Cols > 0 && m.Stride >= 0 && (m.Rows-1)*m.Stride+m.Cols <= len(m.Data))
	return simd.RowMajor(m.Data, m.Stride)
}

// optionalGrid is grid for an output that is empty when it is not wanted.
func (m *Matrix) optionalGrid() simd.Grid {
	if m.empty() {
		return simd.Grid{}
	}
	return m.grid()
}

func need(fits bool) {
	if !fits {
		panic("linalg: shapes do not fit")
	}
}
