package main

import "github.com/mmcloughlin/avo/gotypes"

// series returns the coefficients of one of simd's Taylor series, which all have the same length.
func series(array gotypes.Component) []gotypes.Component {
	terms := make([]gotypes.Component, 14)
	for i := range terms {
		terms[i] = array.Index(i)
	}
	return terms
}

// with broadcasts a number and uses it for each of n rows.
func (m *machine) with(number gotypes.Component, n int, use func(i int, number vector)) {
	m.broadcast(scratch, address(number))
	for i := range n {
		use(i, scratch)
	}
}

// horner evaluates a polynomial, given highest power first, at each x.
func (m *machine) horner(x []vector, coefficients ...gotypes.Component) []vector {
	y, spare := m.take(len(x)), m.take(1)[0]
	m.with(coefficients[0], len(x), func(i int, c vector) { m.move(y[i], c) })
	for _, next := range coefficients[1:] {
		m.with(next, len(x), func(i int, c vector) { y[i], spare = m.hornerStep(y[i], x[i], c, spare) })
	}
	return y
}

// scale multiplies each y by its factor.
func (m *machine) scale(y, factors []vector) []vector {
	for i := range y {
		m.apply(times, y[i], y[i], factors[i])
	}
	return y
}
