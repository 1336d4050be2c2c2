package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The values of simd.Op.
const (
	opAdd        = 0
	opSubstitute = 2
)

const (
	cacheLine    = 64 // Bytes.
	prefetchRows = 24 // How far down A to fetch ahead.
)

// tile is a block of C that is held in registers. It has at most as many rows
// as a vector has lanes, and is at most three vectors wide.
type tile struct {
	rows, vectors int
	masked        bool // Whether the last vector may be partial.
}

func (t tile) label() string {
	if t.masked {
		return fmt.Sprintf("masked%dx%d", t.rows, t.vectors)
	}
	return fmt.Sprintf("whole%dx%d", t.rows, t.vectors)
}

func (t tile) masks(vector int) bool { return t.masked && vector == t.vectors-1 }

func rowsLabel(rows int) string { return fmt.Sprintf("rows%d", rows) }

// productKernel is the state of a product as it moves along C's columns.
type productKernel struct {
	*machine
	c, b     grid
	aColStep reg.Register
	aRows    map[int]reg.Register // Bytes from A's first row to each odd one.
	left     reg.Register         // Columns still to do.
}

func (m *machine) product() {
	m.begin("product")
	p := productKernel{
		machine:  m,
		c:        grid{copyOf(address(Param("c").Field("Origin"))), stepOf("c", "RowStep", 1)},
		b:        grid{copyOf(address(Param("b").Field("Origin"))), stepOf("b", "RowStep", 1)},
		aColStep: stepOf("a", "ColStep", 1),
		aRows:    map[int]reg.Register{},
		left:     copyOf(arg("cols")),
	}
	for i := 1; i < m.lanes; i += 2 {
		p.aRows[i] = stepOf("a", "RowStep", i)
	}
	for rows := m.lanes; rows > 1; rows-- {
		CMPQ(arg("rows"), U8(rows))
		JEQ(LabelRef(rowsLabel(rows)))
	}
	for rows := 1; rows <= m.lanes; rows++ {
		p.chooseTile(rows)
		for vectors := 1; vectors <= 3; vectors++ {
			p.tile(tile{rows, vectors, true})
			if !m.wide() {
				p.tile(tile{rows, vectors, false})
			}
		}
	}
	Label("done")
	m.end()
}

// stepOf returns a register with the size in bytes of n steps of a grid.
func stepOf(name, field string, n int) reg.Register {
	return times(8*n, address(Param(name).Field(field)))
}

// chooseTile jumps to the tile for the next columns. Four vectors are split in
// half, because a lone one is slow. Masks cost nothing with AVX-512, which
// therefore has only masked tiles.
func (p *productKernel) chooseTile(rows int) {
	Label(rowsLabel(rows))
	for i, vectors := range []int{3, 2} {
		CMPQ(p.left, U8((4-i)*p.lanes))
		JGT(LabelRef(tile{rows, vectors, p.wide()}.label()))
	}
	for vectors := 3; vectors > 0; vectors-- {
		if !p.wide() {
			CMPQ(p.left, U8(vectors*p.lanes))
			JEQ(LabelRef(tile{rows, vectors, false}.label()))
		}
		CMPQ(p.left, U8((vectors-1)*p.lanes))
		JGT(LabelRef(tile{rows, vectors, true}.label()))
	}
	JMP(LabelRef("done"))
}

func (p *productKernel) tile(t tile) {
	Label(t.label())
	if t.masked {
		count := GP64()
		LEAQ(Mem{Base: p.left, Disp: -(t.vectors - 1) * p.lanes}, count)
		p.setMask(count)
	}
	p.scope(func() {
		b, sums := p.take(t.vectors), make([][]reg.VecPhysical, t.rows)
		p.c.eachRow(t.rows, nil, func(i int, at Mem) {
			sums[i] = p.take(t.vectors)
			p.loadRow(t, at, sums[i])
			p.prefetchNext(t, at)
		})
		p.compute(t, sums, b)
		p.c.eachRow(t.rows, nil, func(i int, at Mem) {
			for v, sum := range sums[i] {
				p.store(sum, at.Offset(p.bytes(v)), t.masks(v))
			}
		})
	})
	ADDQ(U32(p.bytes(t.vectors)), p.c.origin)
	ADDQ(U32(p.bytes(t.vectors)), p.b.origin)
	SUBQ(U8(t.vectors*p.lanes), p.left)
	JMP(LabelRef(rowsLabel(t.rows)))
}

// prefetchNext fetches the row of C that the tile after a largest one starts from.
func (p *productKernel) prefetchNext(t tile, row Mem) {
	if t.rows < p.lanes || t.vectors < 3 {
		return
	}
	for ahead := 0; ahead < p.bytes(t.vectors); ahead += cacheLine {
		PREFETCHT0(row.Offset(p.bytes(t.vectors) + ahead))
	}
}

func (p *productKernel) loadRow(t tile, at Mem, regs []reg.VecPhysical) {
	for v, r := range regs {
		p.load(at.Offset(p.bytes(v)), r, t.masks(v))
	}
}

// compute applies the operation to a tile. b has room for one row of B.
func (p *productKernel) compute(t tile, sums [][]reg.VecPhysical, b []reg.VecPhysical) {
	aColumn, bRow := copyOf(address(Param("a").Field("Origin"))), copyOf(p.b.origin)
	accumulate := func(fma func(...Op)) {
		p.repeat(arg("depth"), func() {
			p.loadRow(t, Mem{Base: bRow}, b)
			for i, row := range sums {
				p.axpy(fma, p.aElement(aColumn, i), b, row)
			}
			if t.rows == p.lanes {
				// A transposed A is read down its columns, a pattern that
				// processors do not foresee. Fetch a later call's rows.
				PREFETCHT0(p.aElement(aColumn, prefetchRows))
			}
			ADDQ(p.aColStep, aColumn)
			ADDQ(p.b.step, bRow)
		})
	}
	add, summed, done := p.label("add"), p.label("summed"), p.label("computed")
	CMPQ(arg("depth"), U8(0))
	JEQ(LabelRef(summed))
	CMPQ(arg("op"), U8(opAdd))
	JEQ(LabelRef(add))
	accumulate(VFNMADD231PD)
	Label(summed)
	CMPQ(arg("op"), U8(opSubstitute))
	JNE(LabelRef(done))
	p.substitute(sums, aColumn)
	JMP(LabelRef(done))
	Label(add)
	accumulate(VFMADD231PD)
	Label(done)
}

// substitute solves with the triangle whose first column is at aColumn.
func (p *productKernel) substitute(sums [][]reg.VecPhysical, aColumn reg.Register) {
	scale := p.scratch()
	for k, solved := range sums {
		VMOVSD(p.one, scale.AsX())
		VDIVSD(p.aElement(aColumn, k), scale.AsX(), scale.AsX())
		VBROADCASTSD(scale.AsX(), scale)
		for _, x := range solved {
			VMULPD(scale, x, x)
		}
		for i := k + 1; i < len(sums); i++ {
			p.axpy(VFNMADD231PD, p.aElement(aColumn, i), solved, sums[i])
		}
		ADDQ(p.aColStep, aColumn)
	}
}

func (p *productKernel) axpy(fma func(...Op), alpha Mem, x, y []reg.VecPhysical) {
	VBROADCASTSD(alpha, p.scratch())
	for v := range y {
		fma(p.scratch(), x[v], y[v])
	}
}

// aElement addresses row i of a column of A as an odd multiple of the row step
// scaled by a power of two.
func (p *productKernel) aElement(column reg.Register, i int) Mem {
	if i == 0 {
		return Mem{Base: column}
	}
	scale := i & -i
	return Mem{Base: column, Index: p.aRows[i/scale], Scale: uint8(scale)}
}
