package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The values of simd.SumDims and len(simd.Lanes).
const (
	sumDims  = 4
	sumLanes = 8
)

// addGap adds weight·min((a − b)², limit) to sum.
func (m *machine) addGap(a Mem, b, limit, weight, sum reg.Register) {
	gap := m.scratch()
	VBROADCASTSD(a, gap)
	VSUBPD(b, gap, gap)
	VMULPD(gap, gap, gap)
	VMINPD(gap, limit, gap) // In this order a NaN gap is kept.
	VFMADD231PD(gap, weight, sum)
}

func (m *machine) distances() {
	m.begin("distances")
	dst, a, bT := gridArg("dst"), gridArg("a"), gridArg("bT")
	weights, limits := copyOf(arg("weight")), copyOf(arg("limit"))
	m.sweep(m.lanes, []grid{dst, a}, func(c cell) {
		sums, b, weight, limit := m.take(c.rows), m.take(1)[0], m.take(1)[0], m.take(1)[0]
		zero(sums)
		k, bRow, loop := GP64(), copyOf(bT.origin), m.label("dims")
		XORQ(k, k)
		Label(loop)
		m.load(element(bRow, c.column), b, c.masked)
		VBROADCASTSD(element(weights, k), weight)
		VBROADCASTSD(element(limits, k), limit)
		a.eachRow(c.rows, k, func(i int, at Mem) { m.addGap(at, b, limit, weight, sums[i]) })
		ADDQ(bT.step, bRow)
		INCQ(k)
		CMPQ(k, arg("dims"))
		JLT(LabelRef(loop))
		m.storeCell(c, sums, dst)
	})
	m.end()
}

func (m *machine) distanceSums() {
	m.begin("distanceSums")
	w, a, bT := gridArg("w"), gridArg("a"), gridArg("bT")
	whole := m.maskTail()
	for dims := sumDims; dims > 0; dims-- {
		fewer := m.label("fewer")
		CMPQ(arg("dims"), U8(dims))
		JNE(LabelRef(fewer))
		m.scope(func() {
			limits, first := m.take(dims), copyOf(arg("limit"))
			for k, limit := range limits {
				VBROADCASTSD(Mem{Base: first, Disp: 8 * k}, limit)
			}
			m.across(dims, whole, func(c cell) { m.sumColumns(c, w, a, m.loadCell(c, bT), limits) })
		})
		Label(fewer)
	}
	m.end()
}

// sumColumns walks down one vector of w's columns. The cell has a row for each
// dimension.
func (m *machine) sumColumns(c cell, w, a grid, b, limits []reg.VecPhysical) {
	lanes := grid{copyOf(arg("sums")), U8(8 * sumLanes)}
	lane := cell{c.rows, copyOf(c.column), false}
	ANDQ(U8(sumLanes-1), lane.column)
	sums, weight := m.loadCell(lane, lanes), m.take(1)[0]
	wRow, aRow := copyOf(w.origin), copyOf(a.origin)
	m.repeat(arg("rows"), func() {
		m.load(element(wRow, c.column), weight, c.masked)
		for k, sum := range sums {
			m.addGap(Mem{Base: aRow, Disp: 8 * k}, b[k], limits[k], weight, sum)
		}
		ADDQ(w.step, wRow)
		ADDQ(a.step, aRow)
	})
	lane.masked = c.masked
	m.storeCell(lane, sums, lanes)
}
