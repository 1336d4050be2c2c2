package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// grid is a simd.Grid argument.
type grid struct {
	origin reg.Register
	step   Op // Bytes from one row to the next.
}

// gridArg loads a grid. Its step stays among the arguments, which saves a
// register.
func gridArg(name string) grid {
	step := address(Param(name).Field("RowStep"))
	SHLQ(U8(3), step)
	return grid{copyOf(address(Param(name).Field("Origin"))), step}
}

// eachRow visits the first n rows of g at a column, which may be nil for 0.
func (g grid) eachRow(n int, column reg.Register, visit func(i int, at Mem)) {
	row := GP64()
	if column == nil {
		MOVQ(g.origin, row)
	} else {
		LEAQ(element(g.origin, column), row)
	}
	for i := range n {
		if i > 0 {
			ADDQ(g.step, row)
		}
		visit(i, Mem{Base: row})
	}
}

func element(base, index reg.Register) Mem { return Mem{Base: base, Index: index, Scale: 8} }

// cell is a piece of a sweep: some rows by one vector.
type cell struct {
	rows   int
	column reg.Register
	masked bool
}

func (m *machine) loadCell(c cell, g grid) []reg.VecPhysical {
	regs := m.take(c.rows)
	g.eachRow(c.rows, c.column, func(i int, at Mem) { m.load(at, regs[i], c.masked) })
	return regs
}

func (m *machine) storeCell(c cell, regs []reg.VecPhysical, g grid) {
	g.eachRow(c.rows, c.column, func(i int, at Mem) { m.store(regs[i], at, c.masked) })
}

// maskTail sets the mask to what is left of a row after its whole vectors, and
// returns the column where that starts.
func (m *machine) maskTail() reg.Register {
	whole, tail := copyOf(arg("cols")), copyOf(arg("cols"))
	ANDQ(I8(-m.lanes), whole)
	SUBQ(whole, tail)
	m.setMask(tail)
	return whole
}

// across visits the whole vectors of a row, and then its tail.
func (m *machine) across(rows int, whole reg.Register, visit func(cell)) {
	column := GP64()
	loop, tail, done := m.label("vectors"), m.label("tail"), m.label("rowDone")
	XORQ(column, column)
	TESTQ(whole, whole)
	JZ(LabelRef(tail))
	Label(loop)
	m.scope(func() { visit(cell{rows, column, false}) })
	ADDQ(U8(m.lanes), column)
	CMPQ(column, whole)
	JLT(LabelRef(loop))
	Label(tail)
	CMPQ(column, arg("cols"))
	JGE(LabelRef(done))
	m.scope(func() { visit(cell{rows, column, true}) })
	Label(done)
}

// sweep covers the arguments rows×cols with cells, moving the grids down as it
// goes. Tall cells keep independent work in flight however narrow the matrix
// is. The last rows are taken one at a time.
func (m *machine) sweep(height int, grids []grid, visit func(cell)) {
	whole, left := m.maskTail(), copyOf(arg("rows"))
	for _, rows := range []int{height, 1} {
		loop, done := m.label("rows"), m.label("rowsDone")
		Label(loop)
		CMPQ(left, U8(rows))
		JLT(LabelRef(done))
		m.across(rows, whole, visit)
		for _, g := range grids {
			ADDQ(times(rows, g.step), g.origin)
		}
		SUBQ(U8(rows), left)
		JMP(LabelRef(loop))
		Label(done)
	}
}
