package main

func (m *machine) mulElem() {
	dst, a, b := m.gridArg("dst"), m.gridArg("a"), m.gridArg("b")
	m.sweep(2, []grid{dst, a, b}, func(c cell) {
		m.storeCell(c, m.scale(m.loadCell(c, a), m.loadCell(c, b)), dst)
	})
}

func (m *machine) columnSquares() {
	sums, a := m.copyOf(m.arg("sums")), m.gridArg("a")
	m.sweep(m.fitting(1), []grid{a}, func(c cell) {
		sum := m.take(1)[0]
		m.load(sum, element(sums, c.column), c.masked)
		for _, x := range m.loadCell(c, a) {
			m.apply(addProduct, sum, x, x)
		}
		m.store(element(sums, c.column), sum, c.masked)
	})
}

// dotLanes is the number of partial sums of a dot product.
const dotLanes = 16

func (m *machine) dot() {
	a, b, left := m.copyOf(m.arg("a")), m.copyOf(m.arg("b")), m.copyOf(m.arg("n"))
	sums, x, y := m.zeros(dotLanes/m.lanes), m.take(1)[0], m.take(1)[0]
	accumulate := func(v int, masked bool) {
		m.load(x, memory{Base: a, Disp: m.bytes(v)}, masked)
		m.load(y, memory{Base: b, Disp: m.bytes(v)}, masked)
		m.apply(addProduct, sums[v], x, y)
	}
	m.until(left, below, constant(dotLanes), func() {
		for v := range sums {
			accumulate(v, false)
		}
		m.add(a, constant(8*dotLanes))
		m.add(b, constant(8*dotLanes))
		m.subtract(left, constant(dotLanes))
	})
	summed := m.label("summed")
	for v := range sums {
		m.jumpIf(left, equal, constant(0), summed)
		m.unless(left, notBelow, constant(m.lanes), func() {
			m.setMask(left)
			accumulate(v, true)
			m.jump(summed)
		})
		accumulate(v, false)
		m.subtract(left, constant(m.lanes))
	}
	m.mark(summed)
	for half := len(sums) / 2; half > 0; half /= 2 {
		for i := range half {
			m.apply(plus, sums[i], sums[i], sums[i+half])
		}
	}
	m.storeTotal(address(m.signature.Results().At(0)), sums[0])
}
