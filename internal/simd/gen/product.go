package main

import "fmt"

// The values of simd.Op, simd.ThinRows and simd.ThinCols.
const (
	opAdd        = 0
	opSubstitute = 2
	thinRows     = 8
	thinCols     = 4
)

const (
	cacheLine    = 64 // Bytes.
	prefetchRows = 24 // How far down A to fetch ahead.
)

// tile is a block of C that is held in registers.
type tile struct {
	rows, vectors int
	masked        bool // Whether the last vector is masked.
}

func (t tile) masks(vector int) bool { return t.masked && vector == t.vectors-1 }

// productKernel is the state of a product as it moves along C's columns.
type productKernel struct {
	*machine
	c, b     grid
	aColStep integer
	aRows    map[int]integer // Bytes from A's first row to each odd one.
	left     integer         // Columns still to do.
}

func (m *machine) product() {
	stepOf := func(name, field string, n int) integer { return m.multiple(8*n, m.arg(name, field)) }
	p := productKernel{
		machine:  m,
		c:        grid{m.copyOf(m.arg("c", "Origin")), stepOf("c", "RowStep", 1)},
		b:        grid{m.copyOf(m.arg("b", "Origin")), stepOf("b", "RowStep", 1)},
		aColStep: stepOf("a", "ColStep", 1),
		aRows:    map[int]integer{},
		left:     m.copyOf(m.arg("cols")),
	}
	for i := 1; i < thinRows; i += 2 {
		p.aRows[i] = stepOf("a", "RowStep", i)
	}
	m.jumpIf(m.arg("rows"), equal, constant(m.tileRows), p.rowsLabel(m.tileRows))
	for rows := 1; rows < thinRows; rows++ {
		m.jumpIf(m.arg("rows"), equal, constant(rows), p.rowsLabel(rows))
	}
	for rows := thinRows; rows > 0; rows-- {
		for _, t := range p.chooseTile(rows) {
			m.scope(func() { p.tile(t) })
		}
	}
}

func (p *productKernel) rowsLabel(rows int) string { return fmt.Sprintf("%s_rows%d", p.name, rows) }

func (p *productKernel) tileLabel(t tile) string {
	if t.masked {
		return fmt.Sprintf("%s_masked%dx%d", p.name, t.rows, t.vectors)
	}
	return fmt.Sprintf("%s_whole%dx%d", p.name, t.rows, t.vectors)
}

func (p *productKernel) widest(rows int) tile { return tile{rows, p.tileVectors, p.freeMasks} }

// chooseTile jumps to the tile for the next columns, or leaves if there are
// none. It returns the tiles that it may choose.
func (p *productKernel) chooseTile(rows int) (tiles []tile) {
	p.mark(p.rowsLabel(rows))
	choose := func(is comparison, vectors int, t tile) {
		p.jumpIf(p.left, is, constant(vectors*p.lanes), p.tileLabel(t))
	}
	most := thinCols / p.lanes
	if rows <= p.tileRows {
		most = p.tileVectors
		choose(above, most+1, p.widest(rows))
		// A lone vector is slow, so one more than the most are split in half.
		choose(above, most, tile{rows, (most + 1) / 2, p.freeMasks})
	}
	for vectors := most; vectors > 0; vectors-- {
		whole, masked := tile{rows, vectors, false}, tile{rows, vectors, true}
		if !p.freeMasks {
			choose(equal, vectors, whole)
			tiles = append(tiles, whole)
		}
		choose(above, vectors-1, masked)
		tiles = append(tiles, masked)
	}
	p.leave()
	return tiles
}

func (p *productKernel) tile(t tile) {
	p.mark(p.tileLabel(t))
	if t.masked {
		count := p.copyOf(p.left)
		p.subtract(count, constant((t.vectors-1)*p.lanes))
		p.setMask(count)
	}
	b, sums := p.take(t.vectors), make([][]vector, t.rows)
	for i := range sums {
		sums[i] = p.take(t.vectors)
	}
	p.eachRow(p.c, t.rows, nil, func(i int, at memory) {
		p.loadRow(t, sums[i], at)
		p.prefetchNext(t, at)
	})
	p.compute(t, sums, b)
	p.eachRow(p.c, t.rows, nil, func(i int, at memory) {
		for v, sum := range sums[i] {
			p.store(at.Offset(p.bytes(v)), sum, t.masks(v))
		}
	})
	p.add(p.c.origin, constant(p.bytes(t.vectors)))
	p.add(p.b.origin, constant(p.bytes(t.vectors)))
	p.subtract(p.left, constant(t.vectors*p.lanes))
	p.jump(p.rowsLabel(t.rows))
}

// prefetchNext fetches the row of C that the tile after a largest one starts from.
func (p *productKernel) prefetchNext(t tile, row memory) {
	if t.rows < p.tileRows || t.vectors < p.tileVectors {
		return
	}
	for ahead := 0; ahead < p.bytes(t.vectors); ahead += cacheLine {
		p.prefetch(row.Offset(p.bytes(t.vectors) + ahead))
	}
}

// prefetchA fetches a part of A that a later call will read.
func (p *productKernel) prefetchA(t tile, aColumn, left integer) {
	if t == p.widest(t.rows) {
		// A transposed A is read down its columns, a pattern that processors
		// do not foresee.
		p.prefetch(p.aElement(aColumn, prefetchRows))
		return
	}
	// A narrow tile would wait for memory even along A's rows. Taking eight of
	// them in turn meets every cache line, however A is stored.
	row := p.copyOf(left)
	p.and(row, 7)
	p.add(row, constant(prefetchRows))
	p.multiply(row, p.aRows[1])
	p.prefetch(memory{Base: aColumn, Index: row, Scale: 1})
}

func (p *productKernel) loadRow(t tile, regs []vector, at memory) {
	for v, r := range regs {
		p.load(r, at.Offset(p.bytes(v)), t.masks(v))
	}
}

// compute applies the operation to a tile. b has room for one row of B.
func (p *productKernel) compute(t tile, sums [][]vector, b []vector) {
	aColumn, bRow := p.copyOf(p.arg("a", "Origin")), p.copyOf(p.b.origin)
	accumulate := func(op operation) {
		p.repeat(p.arg("depth"), func(left integer) {
			p.loadRow(t, b, memory{Base: bRow})
			for i, row := range sums {
				p.axpy(op, p.aElement(aColumn, i), b, row)
			}
			if t.rows == p.tileRows || t.rows == thinRows {
				p.prefetchA(t, aColumn, left)
			}
			p.add(aColumn, p.aColStep)
			p.add(bRow, p.b.step)
		})
	}
	done := p.label("computed")
	p.unless(p.arg("depth"), equal, constant(0), func() {
		p.unless(p.arg("op"), unequal, constant(opAdd), func() {
			accumulate(addScaled)
			p.jump(done)
		})
		accumulate(subScaled)
	})
	p.jumpIf(p.arg("op"), unequal, constant(opSubstitute), done)
	p.substitute(sums, aColumn)
	p.mark(done)
}

// substitute solves with the triangle whose first column is at aColumn.
func (p *productKernel) substitute(sums [][]vector, aColumn integer) {
	for k, solved := range sums {
		p.broadcastReciprocal(scratch, p.aElement(aColumn, k))
		for _, x := range solved {
			p.apply(times, x, x, scratch)
		}
		for i := k + 1; i < len(sums); i++ {
			p.axpy(subScaled, p.aElement(aColumn, i), solved, sums[i])
		}
		p.add(aColumn, p.aColStep)
	}
}

func (p *productKernel) axpy(op operation, alpha memory, x, y []vector) {
	p.loadFactor(scratch, alpha)
	for v := range y {
		p.apply(op, y[v], x[v], scratch)
	}
}

// aElement addresses row i of a column of A as an odd multiple of the row step
// scaled by a power of two.
func (p *productKernel) aElement(column integer, i int) memory {
	if i == 0 {
		return memory{Base: column}
	}
	scale := i & -i
	return memory{Base: column, Index: p.aRows[i/scale], Scale: uint8(scale)}
}
