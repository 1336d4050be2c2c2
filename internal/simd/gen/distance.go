package main

// The values of simd.SumDims and len(simd.Lanes).
const (
	sumDims  = 4
	sumLanes = 8
)

// addGap adds weight·min((a − b)², limit) to sum.
func (m *machine) addGap(sum vector, a memory, b, limit, weight vector) {
	const gap = scratch
	m.broadcast(gap, a)
	m.apply(minus, gap, gap, b)
	m.apply(times, gap, gap, gap)
	m.apply(lesser, gap, gap, limit)
	m.apply(addProduct, sum, weight, gap)
}

func (m *machine) distances() {
	dst, a, bT := m.gridArg("dst"), m.gridArg("a"), m.gridArg("bT")
	weights, limits, dims := m.copyOf(m.arg("weight")), m.copyOf(m.arg("limit")), m.keep(m.arg("dims"))
	m.sweep(m.fitting(1), []grid{dst, a}, func(c cell) {
		sums, b, weight, limit := m.zeros(c.rows), m.take(1)[0], m.take(1)[0], m.take(1)[0]
		k, bRow, loop := m.copyOf(constant(0)), m.copyOf(bT.origin), m.label("dims")
		m.mark(loop)
		m.load(b, element(bRow, c.column), c.masked)
		m.broadcast(weight, element(weights, k))
		m.broadcast(limit, element(limits, k))
		m.eachRow(a, c.rows, k, func(i int, at memory) { m.addGap(sums[i], at, b, limit, weight) })
		m.add(bRow, bT.step)
		m.add(k, constant(1))
		m.jumpIf(k, below, dims, loop)
		m.storeCell(c, sums, dst)
	})
}

func (m *machine) distanceSums() {
	w, a, bT := m.gridArg("w"), m.gridArg("a"), m.gridArg("bT")
	whole := m.maskTail()
	for dims := sumDims; dims > 0; dims-- {
		m.unless(m.arg("dims"), unequal, constant(dims), func() {
			limits, first := m.take(dims), m.copyOf(m.arg("limit"))
			for k, limit := range limits {
				m.broadcast(limit, memory{Base: first, Disp: 8 * k})
			}
			m.across(dims, whole, func(c cell) { m.sumColumns(c, w, a, m.loadCell(c, bT), limits) })
		})
	}
}

// sumColumns walks down one vector of w's columns. The cell has a row for each
// dimension.
func (m *machine) sumColumns(c cell, w, a grid, b, limits []vector) {
	lanes := grid{m.copyOf(m.arg("sums")), constant(8 * sumLanes)}
	lane := cell{c.rows, m.copyOf(c.column), false}
	m.and(lane.column, sumLanes-1)
	sums, weight := m.loadCell(lane, lanes), m.take(1)[0]
	wRow, aRow := m.copyOf(w.origin), m.copyOf(a.origin)
	m.repeat(m.arg("rows"), func(integer) {
		m.load(weight, element(wRow, c.column), c.masked)
		for k, sum := range sums {
			m.addGap(sum, memory{Base: aRow, Disp: 8 * k}, b[k], limits[k], weight)
		}
		m.add(wRow, w.step)
		m.add(aRow, a.step)
	})
	lane.masked = c.masked
	m.storeCell(lane, sums, lanes)
}
