package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func (m *machine) wave() {
	m.begin("wave")
	sine, cosine, turns := gridArg("sine"), gridArg("cosine"), gridArg("turns")
	table := Dereference(Param("table"))
	// A cell needs three registers for each row.
	m.sweep(m.lanes, []grid{sine, cosine, turns}, func(c cell) {
		x, square := m.loadCell(c, turns), m.take(c.rows)
		m.with(table.Field("shift"), c.rows, func(i int, shift reg.Register) {
			VADDPD(shift, x[i], square[i])
			VSUBPD(shift, square[i], square[i])
			VSUBPD(square[i], x[i], x[i])
		})
		m.with(table.Field("turn"), c.rows, func(i int, turn reg.Register) {
			VMULPD(turn, x[i], x[i])
			VMULPD(x[i], x[i], square[i])
		})
		m.scope(func() {
			y := m.horner(square, series(table.Field("sine"))...)
			for i := range y {
				VMULPD(x[i], y[i], y[i])
			}
			m.storeCell(c, y, sine)
		})
		done := m.label("waved")
		CMPQ(address(Param("cosine").Field("Origin")), U8(0))
		JEQ(LabelRef(done))
		m.storeCell(c, m.horner(square, series(table.Field("cosine"))...), cosine)
		Label(done)
	})
	m.end()
}
