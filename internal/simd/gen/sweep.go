package main

// grid is a simd.Grid argument.
type grid struct {
	origin integer
	step   value // Bytes from one row to the next.
}

func (m *machine) gridArg(name string) grid {
	step := m.keep(m.arg(name, "RowStep"))
	m.toBytes(step)
	return grid{m.copyOf(m.arg(name, "Origin")), step}
}

// ifWanted runs body unless a grid argument is the zero Grid.
func (m *machine) ifWanted(name string, body func()) {
	m.unless(m.arg(name, "Origin"), equal, constant(0), body)
}

// eachRow visits the first n rows of g at a column, which may be nil for 0.
func (m *machine) eachRow(g grid, n int, column integer, visit func(i int, at memory)) {
	m.scope(func() {
		row := m.takeInteger()
		if column == nil {
			m.set(row, g.origin)
		} else {
			m.setAddress(row, element(g.origin, column))
		}
		for i := range n {
			if i > 0 {
				m.add(row, g.step)
			}
			visit(i, memory{Base: row})
		}
	})
}

func element(base, index integer) memory { return memory{Base: base, Index: index, Scale: 8} }

// cell is a piece of a sweep: some rows by one vector.
type cell struct {
	rows   int
	column integer
	masked bool
}

func (m *machine) loadCell(c cell, g grid) []vector {
	regs := m.take(c.rows)
	m.eachRow(g, c.rows, c.column, func(i int, at memory) { m.load(regs[i], at, c.masked) })
	return regs
}

func (m *machine) storeCell(c cell, regs []vector, g grid) {
	m.eachRow(g, c.rows, c.column, func(i int, at memory) { m.store(at, regs[i], c.masked) })
}

// maskTail sets the mask to what is left of a row after its whole vectors, and
// returns the column where that starts.
func (m *machine) maskTail() integer {
	whole, tail := m.copyOf(m.arg("cols")), m.copyOf(m.arg("cols"))
	m.and(tail, m.lanes-1)
	m.subtract(whole, tail)
	m.setMask(tail)
	return whole
}

// across visits the whole vectors of a row, and then its tail.
func (m *machine) across(rows int, whole integer, visit func(cell)) {
	column := m.copyOf(constant(0))
	m.unless(whole, equal, constant(0), func() {
		loop := m.label("vectors")
		m.mark(loop)
		visit(cell{rows, column, false})
		m.add(column, constant(m.lanes))
		m.jumpIf(column, below, whole, loop)
	})
	m.unless(column, notBelow, m.arg("cols"), func() { visit(cell{rows, column, true}) })
}

// sweep covers the arguments rows×cols with cells, moving the grids down as it
// goes. Tall cells keep independent work in flight however narrow the matrix
// is. The last rows are taken one at a time.
func (m *machine) sweep(height int, grids []grid, visit func(cell)) {
	whole, left := m.maskTail(), m.copyOf(m.arg("rows"))
	for _, rows := range []int{height, 1} {
		m.until(left, below, constant(rows), func() {
			m.across(rows, whole, visit)
			for _, g := range grids {
				m.add(g.origin, m.multiple(rows, g.step))
			}
			m.subtract(left, constant(rows))
		})
	}
}

// fitting returns the tallest useful cell that needs some registers for each
// row, besides scratch and one more.
func (m *machine) fitting(perRow int) int { return min(8, (m.vectors-2)/perRow) }
