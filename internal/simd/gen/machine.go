package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/gotypes"
)

// machine is a processor as the kernels see it. Registers are handed out in
// order, and taken back at the end of a scope.
type machine struct {
	backEnd
	name    string
	lanes   int
	vectors int // Vector registers, scratch included.

	tileRows, tileVectors int  // The best shape for a product.
	freeMasks             bool // A masked load or store costs no more than a whole one.
	manyIntegers          bool // There are registers to spare for arguments.

	signature                   *gotypes.Signature
	takenVectors, takenIntegers int
	labels                      int
}

// emit writes this machine's code for a function.
func (m *machine) emit(signature *gotypes.Signature, kernel func(*machine)) {
	m.signature, m.takenVectors, m.takenIntegers, m.labels = signature, 1, 0, 0
	kernel(m)
	m.leave()
}

// bytes returns the size of n vectors.
func (m *machine) bytes(n int) int { return 8 * m.lanes * n }

// label returns a new label.
func (m *machine) label(name string) string {
	m.labels++
	return fmt.Sprintf("%s_%s%d", m.name, name, m.labels)
}

// take returns n unused vector registers.
func (m *machine) take(n int) []vector {
	regs := make([]vector, n)
	for i := range regs {
		regs[i] = vector(m.takenVectors + i)
	}
	if m.takenVectors += n; m.takenVectors > m.vectors {
		panic("out of vector registers")
	}
	return regs
}

// zeros returns n vector registers that hold 0.
func (m *machine) zeros(n int) []vector {
	regs := m.take(n)
	for _, r := range regs {
		m.zero(r)
	}
	return regs
}

// takeInteger returns an unused general register.
func (m *machine) takeInteger() integer {
	m.takenIntegers++
	return m.allocate(m.takenIntegers - 1)
}

// scope frees the registers that body takes.
func (m *machine) scope(body func()) {
	vectors, integers := m.takenVectors, m.takenIntegers
	body()
	m.takenVectors, m.takenIntegers = vectors, integers
}

// copyOf returns a new general register that holds src.
func (m *machine) copyOf(src value) integer {
	r := m.takeInteger()
	m.set(r, src)
	return r
}

// multiple returns a new general register that holds n·src.
func (m *machine) multiple(n int, src value) integer {
	r := m.copyOf(src)
	m.multiply(r, constant(n))
	return r
}

// keep returns the best place for an argument that a loop reads.
func (m *machine) keep(argument memory) value {
	if m.manyIntegers {
		return m.copyOf(argument)
	}
	return argument
}

// address returns where an argument or a field is kept.
func address(c gotypes.Component) memory {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// arg returns where an argument is kept, or a field of it.
func (m *machine) arg(name string, fields ...string) memory {
	c := m.signature.Params().Lookup(name)
	for _, field := range fields {
		c = c.Field(field)
	}
	return address(c)
}

// pointee returns what an argument points to.
func (m *machine) pointee(name string) gotypes.Component {
	return m.signature.Params().Lookup(name).Dereference(m.copyOf(m.arg(name)))
}

// repeat runs body count times, and count is positive.
func (m *machine) repeat(count value, body func(left integer)) {
	m.scope(func() {
		left, loop := m.copyOf(count), m.label("repeat")
		m.mark(loop)
		body(left)
		m.countDown(left, loop)
	})
}

// unless runs body if a comparison fails.
func (m *machine) unless(a value, is comparison, b value, body func()) {
	skip := m.label("skip")
	m.jumpIf(a, is, b, skip)
	m.scope(body)
	m.mark(skip)
}

// until runs body for as long as a comparison fails.
func (m *machine) until(a value, is comparison, b value, body func()) {
	loop := m.label("until")
	m.mark(loop)
	m.unless(a, is, b, func() {
		body()
		m.jump(loop)
	})
}
