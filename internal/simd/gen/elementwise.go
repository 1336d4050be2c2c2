package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (m *machine) mulElem() {
	m.begin("mulElem")
	dst, a, b := gridArg("dst"), gridArg("a"), gridArg("b")
	m.sweep(2, []grid{dst, a, b}, func(c cell) {
		x, y := m.loadCell(c, a), m.loadCell(c, b)
		for i := range x {
			VMULPD(y[i], x[i], x[i])
		}
		m.storeCell(c, x, dst)
	})
	m.end()
}

func (m *machine) columnSquares() {
	m.begin("columnSquares")
	sums, a := copyOf(arg("sums")), gridArg("a")
	m.sweep(8, []grid{a}, func(c cell) {
		sum := m.take(1)[0]
		m.load(element(sums, c.column), sum, c.masked)
		for _, x := range m.loadCell(c, a) {
			VFMADD231PD(x, x, sum)
		}
		m.store(sum, element(sums, c.column), c.masked)
	})
	m.end()
}

// dotLanes is the number of partial sums of a dot product.
const dotLanes = 16

func (m *machine) dot() {
	m.begin("dot")
	a, b, left := copyOf(arg("a")), copyOf(arg("b")), copyOf(arg("n"))
	sums, x, y := m.take(dotLanes/m.lanes), m.take(1)[0], m.take(1)[0]
	accumulate := func(v int, masked bool) {
		m.load(Mem{Base: a, Disp: m.bytes(v)}, x, masked)
		m.load(Mem{Base: b, Disp: m.bytes(v)}, y, masked)
		VFMADD231PD(x, y, sums[v])
	}
	zero(sums)
	Label("whole")
	CMPQ(left, U8(dotLanes))
	JLT(LabelRef("tail"))
	for v := range sums {
		accumulate(v, false)
	}
	ADDQ(U32(8*dotLanes), a)
	ADDQ(U32(8*dotLanes), b)
	SUBQ(U8(dotLanes), left)
	JMP(LabelRef("whole"))
	Label("tail")
	for v := range sums {
		TESTQ(left, left)
		JLE(LabelRef("reduce"))
		m.setMask(copyOf(left))
		accumulate(v, true)
		SUBQ(U8(m.lanes), left)
	}
	Label("reduce")
	VMOVSD(m.total(sums), address(ReturnIndex(0)))
	m.end()
}

// total adds up all lanes by repeated halving.
func (m *machine) total(sums []reg.VecPhysical) reg.Register {
	for half := len(sums) / 2; half > 0; half /= 2 {
		for i := range half {
			VADDPD(sums[i+half], sums[i], sums[i])
		}
	}
	sum, upper := sums[0], m.scratch()
	if m.wide() {
		VEXTRACTF64X4(U8(1), sum, upper.AsY())
		VADDPD(upper.AsY(), sum.AsY(), sum.AsY())
	}
	VEXTRACTF128(U8(1), sum.AsY(), upper.AsX())
	VADDPD(upper.AsX(), sum.AsX(), sum.AsX())
	VUNPCKHPD(sum.AsX(), sum.AsX(), upper.AsX())
	VADDSD(upper.AsX(), sum.AsX(), sum.AsX())
	return sum.AsX()
}
