package main

func (m *machine) wave() {
	sine, cosine, turns := m.gridArg("sine"), m.gridArg("cosine"), m.gridArg("turns")
	table := m.pointee("table")
	m.sweep(m.fitting(3), []grid{sine, cosine, turns}, func(c cell) {
		x, square := m.loadCell(c, turns), m.take(c.rows)
		m.with(table.Field("shift"), c.rows, func(i int, shift vector) {
			m.apply(plus, square[i], x[i], shift)
			m.apply(minus, square[i], square[i], shift)
			m.apply(minus, x[i], x[i], square[i])
		})
		m.with(table.Field("turn"), c.rows, func(i int, turn vector) {
			m.apply(times, x[i], x[i], turn)
			m.apply(times, square[i], x[i], x[i])
		})
		m.scope(func() { m.storeCell(c, m.scale(m.horner(square, series(table.Field("sine"))...), x), sine) })
		m.ifWanted("cosine", func() { m.storeCell(c, m.horner(square, series(table.Field("cosine"))...), cosine) })
	})
}
