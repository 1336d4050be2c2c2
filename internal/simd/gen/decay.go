package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// series returns the coefficients of one of simd's Taylor series, which all have the same length.
func series(array gotypes.Component) []gotypes.Component {
	terms := make([]gotypes.Component, 14)
	for i := range terms {
		terms[i] = array.Index(i)
	}
	return terms
}

// notLess is the predicate of VCMPPD that holds for ≥ and for NaN.
const notLess = 5

func (m *machine) decay() {
	m.begin("decay")
	value, slope, r2 := gridArg("value"), gridArg("slope"), gridArg("r2")
	curve, table := Dereference(Param("curve")), Dereference(Param("table"))
	// A cell needs four registers for each row.
	m.sweep(m.lanes-1, []grid{value, slope, r2}, func(c cell) {
		s := m.loadCell(c, r2)
		rooted, done := m.label("rooted"), m.label("decayed")
		CMPB(address(curve.Field("Root")), U8(0))
		JEQ(LabelRef(rooted))
		for _, x := range s {
			VSQRTPD(x, x)
		}
		Label(rooted)
		m.with(curve.Field("Rate"), c.rows, func(i int, rate reg.Register) { VMULPD(rate, s[i], s[i]) })
		e := m.expMinus(table, s)
		output := func(field string, dst grid) {
			coefficient := curve.Field(field).Index
			m.scope(func() {
				y := m.horner(s, coefficient(2), coefficient(1), coefficient(0))
				for i := range y {
					VMULPD(e[i], y[i], y[i])
				}
				m.storeCell(c, y, dst)
			})
		}
		output("Value", value)
		CMPQ(address(Param("slope").Field("Origin")), U8(0))
		JEQ(LabelRef(done))
		output("Slope", slope)
		Label(done)
	})
	m.end()
}

// with broadcasts a constant and uses it for each of n rows.
func (m *machine) with(constant gotypes.Component, n int, use func(i int, constant reg.Register)) {
	VBROADCASTSD(address(constant), m.scratch())
	for i := range n {
		use(i, m.scratch())
	}
}

// horner evaluates a polynomial, given highest power first, at each x.
func (m *machine) horner(x []reg.VecPhysical, coefficients ...gotypes.Component) []reg.VecPhysical {
	y := m.take(len(x))
	m.with(coefficients[0], len(x), func(i int, c reg.Register) { VMOVAPD(c, y[i]) })
	for _, next := range coefficients[1:] {
		m.with(next, len(x), func(i int, c reg.Register) { VFMADD213PD(c, x[i], y[i]) })
	}
	return y
}

// expMinus returns exp(−s), or 0 beyond the cutoff, to which it then lowers s.
func (m *machine) expMinus(table gotypes.Component, s []reg.VecPhysical) []reg.VecPhysical {
	rows := len(s)
	e := m.take(rows)
	m.scope(func() {
		r := m.take(rows)
		m.scope(func() { m.reduce(table, s, e, r) })
		for i, sum := range m.horner(r, series(table.Field("series"))...) {
			VMULPD(sum, e[i], e[i])
		}
	})
	return e
}

// reduce finds power and r with exp(−s) = power·exp(−r).
func (m *machine) reduce(table gotypes.Component, s, power, r []reg.VecPhysical) {
	rows, n, shift := len(s), m.take(len(s)), m.take(1)[0]
	VBROADCASTSD(address(table.Field("shift")), shift)
	m.with(table.Field("cutoff"), rows, func(i int, cutoff reg.Register) {
		VMINPD(s[i], cutoff, r[i]) // In this order a NaN is kept.
	})
	m.with(table.Field("minusLog2E"), rows, func(i int, c reg.Register) {
		VMOVAPD(shift, power[i])
		VFMADD231PD(c, r[i], power[i])
		VSUBPD(shift, power[i], n[i])
	})
	m.with(table.Field("cutoff"), rows, func(i int, cutoff reg.Register) {
		if m.wide() {
			VCMPPD(U8(notLess), s[i], cutoff, reg.K2)
			VPSLLQ_Z(U8(52), power[i], reg.K2, power[i])
		} else {
			VCMPPD(U8(notLess), s[i], cutoff, s[i])
			VPSLLQ(U8(52), power[i], power[i])
			VANDPD(s[i], power[i], power[i])
		}
		VMOVAPD(r[i], s[i])
	})
	for _, part := range []string{"ln2High", "ln2Low"} {
		m.with(table.Field(part), rows, func(i int, c reg.Register) { VFMADD231PD(c, n[i], r[i]) })
	}
}
