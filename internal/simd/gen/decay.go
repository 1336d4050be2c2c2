package main

import "github.com/mmcloughlin/avo/gotypes"

func (m *machine) decay() {
	values, slope, r2 := m.gridArg("value"), m.gridArg("slope"), m.gridArg("r2")
	curve, table := m.pointee("curve"), m.pointee("table")
	m.sweep(m.fitting(4), []grid{values, slope, r2}, func(c cell) {
		s, rooted := m.loadCell(c, r2), m.label("rooted")
		m.jumpUnless(address(curve.Field("Root")), rooted)
		for _, x := range s {
			m.root(x)
		}
		m.mark(rooted)
		m.with(curve.Field("Rate"), c.rows, func(i int, rate vector) { m.apply(times, s[i], s[i], rate) })
		e := m.expMinus(table, s)
		output := func(field string, dst grid) {
			coefficient := curve.Field(field).Index
			y, sums := m.horner(s, coefficient(2), coefficient(1), coefficient(0)), m.loadCell(c, dst)
			for i, sum := range sums {
				m.apply(addProduct, sum, y[i], e[i])
			}
			m.storeCell(c, sums, dst)
		}
		m.scope(func() { output("Value", values) })
		m.ifWanted("slope", func() { output("Slope", slope) })
	})
}

// expMinus returns exp(−s), or 0 beyond the cutoff, to which it then lowers s.
func (m *machine) expMinus(table gotypes.Component, s []vector) []vector {
	e := m.take(len(s))
	m.scope(func() {
		r := m.take(len(s))
		m.scope(func() { m.reduce(table, s, e, r) })
		m.scale(e, m.horner(r, series(table.Field("series"))...))
	})
	return e
}

// reduce finds power and r with exp(−s) = power·exp(−r).
func (m *machine) reduce(table gotypes.Component, s, power, r []vector) {
	rows, n, shift := len(s), m.take(len(s)), m.take(1)[0]
	m.broadcast(shift, address(table.Field("shift")))
	m.with(table.Field("cutoff"), rows, func(i int, cutoff vector) { m.apply(lesser, r[i], s[i], cutoff) })
	m.with(table.Field("minusLog2E"), rows, func(i int, c vector) {
		m.move(power[i], shift)
		m.apply(addProduct, power[i], r[i], c)
		m.apply(minus, n[i], power[i], shift)
	})
	m.with(table.Field("cutoff"), rows, func(i int, cutoff vector) {
		m.powerOfTwo(power[i], s[i], cutoff)
		m.move(s[i], r[i])
	})
	for _, part := range []string{"ln2High", "ln2Low"} {
		m.with(table.Field(part), rows, func(i int, c vector) { m.apply(addProduct, r[i], n[i], c) })
	}
}
