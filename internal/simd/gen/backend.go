package main

import (
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Both back ends describe integer operands with avo's types.
type (
	integer = reg.Register
	memory  = operand.Mem
	value   = operand.Op // An integer, a memory or a constant.
)

func constant(n int) value { return operand.U32(n) }

// vector is the number of a vector register.
type vector int

// scratch is overwritten by a masked store, and holds nothing for long.
const scratch vector = 0

// operation is one on each lane of two vectors a and b.
type operation int

const (
	plus       operation = iota // dst = a + b
	minus                       // dst = a − b
	times                       // dst = a·b
	lesser                      // dst = min(a, b), or NaN if a is NaN
	addProduct                  // dst += a·b, rounded once
	addScaled                   // dst += a·b, rounded once, where b is from loadFactor
	subScaled                   // dst −= a·b, likewise
)

// comparison is one of signed integers, spelt as the suffix of a branch on both
// architectures.
type comparison string

const (
	equal    comparison = "EQ"
	unequal  comparison = "NE"
	below    comparison = "LT"
	above    comparison = "GT"
	notBelow comparison = "GE"
)

// backEnd emits the instructions of one processor. Destinations come first.
type backEnd interface {
	integerUnit
	vectorUnit
}

type integerUnit interface {
	// function starts a function, and leave returns from it.
	function(name string, signature *gotypes.Signature)
	leave()

	mark(label string)
	jump(label string)
	jumpIf(a value, is comparison, b value, label string)
	jumpUnless(flag memory, label string)
	// countDown takes 1 from left, and jumps unless that leaves 0.
	countDown(left integer, label string)

	// allocate returns a register, given how many others may be in use.
	allocate(taken int) integer
	set(dst integer, src value)
	setAddress(dst integer, src memory)
	add(dst integer, src value)
	subtract(dst integer, src value)
	and(dst integer, bits int)
	multiply(dst integer, by value)
	// toBytes multiplies a result of machine.keep by 8.
	toBytes(elements value)
	prefetch(at memory)
}

type vectorUnit interface {
	// setMask makes masked loads and stores cover the first count lanes. Unless
	// masks are free, they must be fewer than all. It overwrites count.
	setMask(count integer)
	// load sets the lanes outside the mask to zero.
	load(dst vector, src memory, masked bool)
	store(dst memory, src vector, masked bool)
	// storeTotal adds up the lanes by repeated halving, which overwrites src.
	storeTotal(dst memory, src vector)
	broadcast(dst vector, src memory)
	broadcastReciprocal(dst vector, src memory)
	// loadFactor is the cheapest load of one number for addScaled and subScaled.
	loadFactor(dst vector, src memory)

	zero(dst vector)
	move(dst, src vector)
	apply(op operation, dst, a, b vector)
	root(x vector)
	// hornerStep leaves y·x + c, rounded once, in y or spare, and frees the other.
	hornerStep(y, x, c, spare vector) (result, free vector)
	// powerOfTwo shifts the lowest bits of x into its exponent field, or clears
	// x where s > cutoff. It overwrites s.
	powerOfTwo(x, s, cutoff vector)
}
