package simd

import "math"

// Op says what Product does with C.
type Op int

const (
	// Add is C += A B.
	Add Op = iota
	// Subtract is C −= A B.
	Subtract
	// Substitute is Subtract followed by C ← L⁻¹ C, where L is the lower
	// triangle of the square block to the right of A. Rows are multiplied by
	// the reciprocals of L's diagonal.
	Substitute
)

// TileCols is a number of columns that Product covers at full speed on every
// path.
const TileCols = 24

// A product of at most ThinCols columns has too few sums to keep a processor
// busy, so one call may cover ThinRows rows on every path.
const (
	ThinCols = 4
	ThinRows = 8
)

// TileRows returns the most rows that any other call to Product may cover. It
// divides TileCols.
func TileRows() int {
	if Active() == AVX512 {
		return 8
	}
	return 4
}

func productPortable(op Op, c, a, b Grid, rows, cols, depth int) {
	sign := -1.0
	if op == Add {
		sign = 1
	}
	for j := 0; j < cols && depth > 0; j += 4 {
		for i := 0; i < rows; i += 2 {
			productTile(sign, c.From(i, j), a.From(i, 0), b.From(0, j), rows-i, cols-j, depth)
		}
	}
	if op == Substitute {
		substitute(c, a.From(0, depth), rows, cols)
	}
}

// productTile updates up to 2×4 elements, which gives the processor eight
// independent chains. At an edge it repeats the last row or column.
func productTile(sign float64, c, a, b Grid, rows, cols, depth int) {
	i1, j1, j2, j3 := min(1, rows-1), min(1, cols-1), min(2, cols-1), min(3, cols-1)
	c.ColStep, b.ColStep = 1, 1 // Constants simplify the addresses.
	c00, c01, c02, c03 := *c.At(0, 0), *c.At(0, j1), *c.At(0, j2), *c.At(0, j3)
	c10, c11, c12, c13 := *c.At(i1, 0), *c.At(i1, j1), *c.At(i1, j2), *c.At(i1, j3)
	for k := range depth {
		ak, bk := a.From(0, k), b.From(k, 0)
		a0, a1 := sign**ak.Origin, sign**ak.At(i1, 0)
		b0, b1, b2, b3 := *bk.Origin, *bk.At(0, j1), *bk.At(0, j2), *bk.At(0, j3)
		c00, c10 = math.FMA(a0, b0, c00), math.FMA(a1, b0, c10)
		c01, c11 = math.FMA(a0, b1, c01), math.FMA(a1, b1, c11)
		c02, c12 = math.FMA(a0, b2, c02), math.FMA(a1, b2, c12)
		c03, c13 = math.FMA(a0, b3, c03), math.FMA(a1, b3, c13)
	}
	*c.At(0, 0), *c.At(0, j1), *c.At(0, j2), *c.At(0, j3) = c00, c01, c02, c03
	*c.At(i1, 0), *c.At(i1, j1), *c.At(i1, j2), *c.At(i1, j3) = c10, c11, c12, c13
}

func substitute(c, l Grid, rows, cols int) {
	for k := range rows {
		solved, scale := c.Row(k, cols), 1 / *l.At(k, k)
		for j := range solved {
			solved[j] *= scale
		}
		for i := k + 1; i < rows; i++ {
			row, factor := c.Row(i, cols), -*l.At(i, k)
			for j, x := range solved {
				row[j] = math.FMA(factor, x, row[j])
			}
		}
	}
}
