package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// machine hides the differences between the instruction sets. Vector registers
// are handed out in order. Register 0 is scratch: a masked store overwrites it.
type machine struct {
	name  string
	lanes int
	one   Mem // The constant 1.

	// AVX2 has no mask registers, so its mask is a window on a table.
	maskTable  Mem
	maskWindow reg.Register

	taken  int // Vector registers in use.
	labels int
}

func maskTable() Mem {
	table := GLOBL("maskTable", RODATA|NOPTR)
	for i := range 4 {
		DATA(8*i, I64(-1))
	}
	for i := range 4 {
		DATA(8*(4+i), I64(0))
	}
	return table
}

func (m *machine) wide() bool { return m.lanes == 8 }

// bytes returns the size of n vectors.
func (m *machine) bytes(n int) int { return 8 * m.lanes * n }

func (m *machine) begin(kernel string) {
	Implement(kernel + m.name)
	Attributes(NOSPLIT)
	m.taken, m.labels, m.maskWindow = 1, 0, GP64()
}

func (m *machine) end() {
	VZEROUPPER()
	RET()
}

func (m *machine) label(name string) string {
	m.labels++
	return fmt.Sprintf("%s%d", name, m.labels)
}

func vector(index, bytes int) reg.VecPhysical {
	spec := map[int]reg.Spec{16: reg.S128, 32: reg.S256, 64: reg.S512}[bytes]
	return reg.LookupPhysical(reg.KindVector, reg.Index(index), spec).(reg.VecPhysical)
}

func (m *machine) scratch() reg.VecPhysical { return vector(0, m.bytes(1)) }

// take returns n unused vector registers.
func (m *machine) take(n int) []reg.VecPhysical {
	regs := make([]reg.VecPhysical, n)
	for i := range regs {
		regs[i] = vector(m.taken+i, m.bytes(1))
	}
	if m.taken += n; m.taken > 4*m.lanes {
		panic("out of vector registers")
	}
	return regs
}

// scope frees the registers that body takes.
func (m *machine) scope(body func()) {
	taken := m.taken
	body()
	m.taken = taken
}

// setMask makes masked loads and stores cover the first count lanes, or all if
// there are fewer. It overwrites count.
func (m *machine) setMask(count reg.Register) {
	most := copyOf(U32(m.lanes))
	CMPQ(count, most)
	CMOVQGT(most, count)
	if m.wide() {
		bits := GP64()
		XORQ(bits, bits)
		BTSQ(count, bits)
		DECQ(bits)
		KMOVW(bits.As32(), reg.K1)
		return
	}
	NEGQ(count)
	LEAQ(m.maskTable, m.maskWindow)
	LEAQ(Mem{Base: m.maskWindow, Index: count, Scale: 8, Disp: m.bytes(1)}, m.maskWindow)
}

// load reads a vector. Lanes outside the mask become zero.
func (m *machine) load(src Mem, dst reg.Register, masked bool) {
	switch {
	case !masked:
		VMOVUPD(src, dst)
	case m.wide():
		VMOVUPD_Z(src, reg.K1, dst)
	default:
		VMOVUPD(Mem{Base: m.maskWindow}, dst)
		VMASKMOVPD(src, dst, dst)
	}
}

func (m *machine) store(src reg.Register, dst Mem, masked bool) {
	switch {
	case !masked:
		VMOVUPD(src, dst)
	case m.wide():
		VMOVUPD(src, reg.K1, dst)
	default:
		VMOVUPD(Mem{Base: m.maskWindow}, m.scratch())
		VMASKMOVPD(src, m.scratch(), dst)
	}
}

func zero(regs []reg.VecPhysical) {
	for _, r := range regs {
		VXORPD(r, r, r)
	}
}

// address returns where an argument or a field is kept.
func address(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func arg(name string) Mem { return address(Param(name)) }

// copyOf returns a new general register that holds src.
func copyOf(src Op) reg.GPVirtual {
	r := GP64()
	MOVQ(src, r)
	return r
}

// times returns a new general register that holds n·src.
func times(n int, src Op) reg.Register {
	r := copyOf(src)
	IMUL3Q(U8(n), r, r)
	return r
}

// repeat runs body count times, and count is positive.
func (m *machine) repeat(count Op, body func()) {
	left, loop := copyOf(count), m.label("repeat")
	Label(loop)
	body()
	DECQ(left)
	JNZ(LabelRef(loop))
}
