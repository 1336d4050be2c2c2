package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// avx is the back end for AVX2 and AVX-512. Go's assembler reverses Intel's
// operands, so VSUBPD(b, a, d) is d = a − b.
type avx struct {
	wide bool   // AVX-512.
	one  memory // The constant 1.

	// AVX2 has no mask registers, so its mask is a window on a table.
	maskTable  memory
	maskWindow integer
}

func avxMachines() (avx2, avx512 *machine) {
	one, masks := ConstData("one", F64(1)), GLOBL("maskTable", RODATA|NOPTR)
	for i, lane := range []I64{-1, -1, -1, -1, 0, 0, 0, 0} {
		DATA(8*i, lane)
	}
	avx2 = &machine{backEnd: &avx{one: one, maskTable: masks}, name: "avx2", lanes: 4, vectors: 16, tileRows: 4, tileVectors: 3}
	avx512 = &machine{backEnd: &avx{one: one, wide: true}, name: "avx512", lanes: 8, vectors: 32, tileRows: 8, tileVectors: 3, freeMasks: true}
	return avx2, avx512
}

func (x *avx) function(name string, _ *gotypes.Signature) {
	Implement(name)
	Attributes(NOSPLIT)
	x.maskWindow = GP64()
}

func (*avx) leave() {
	VZEROUPPER()
	RET()
}

func (*avx) mark(label string) { Label(label) }
func (*avx) jump(label string) { JMP(LabelRef(label)) }

func (*avx) jumpIf(a value, is comparison, b value, label string) {
	CMPQ(a, b)
	map[comparison]func(Op){equal: JEQ, unequal: JNE, below: JLT, above: JGT, notBelow: JGE}[is](LabelRef(label))
}

func (*avx) jumpUnless(flag memory, label string) {
	CMPB(flag, U8(0))
	JEQ(LabelRef(label))
}

func (*avx) countDown(left integer, label string) {
	DECQ(left)
	JNZ(LabelRef(label))
}

// allocate leaves the choice to avo, which knows when a value is dead.
func (*avx) allocate(int) integer { return GP64() }

func (*avx) set(dst integer, src value)         { MOVQ(src, dst) }
func (*avx) setAddress(dst integer, src memory) { LEAQ(src, dst) }
func (*avx) add(dst integer, src value)         { ADDQ(src, dst) }
func (*avx) subtract(dst integer, src value)    { SUBQ(src, dst) }
func (*avx) and(dst integer, bits int)          { ANDQ(constant(bits), dst) }
func (*avx) toBytes(elements value)             { SHLQ(U8(3), elements) }
func (*avx) prefetch(at memory)                 { PREFETCHT0(at) }

func (*avx) multiply(dst integer, by value) {
	if IsIMM32(by) {
		IMUL3Q(by, dst, dst)
	} else {
		IMULQ(by, dst)
	}
}

func (v vector) as(size reg.Spec) reg.Register {
	return reg.LookupPhysical(reg.KindVector, reg.Index(v), size)
}

// whole returns all of a vector register.
func (x *avx) whole(v vector) reg.Register {
	if x.wide {
		return v.as(reg.S512)
	}
	return v.as(reg.S256)
}

func (x *avx) setMask(count integer) {
	if x.wide {
		most, bits := GP64(), GP64()
		MOVQ(constant(8), most)
		CMPQ(count, most)
		CMOVQGT(most, count)
		XORQ(bits, bits)
		BTSQ(count, bits)
		DECQ(bits)
		KMOVW(bits.As32(), reg.K1)
		return
	}
	NEGQ(count)
	LEAQ(x.maskTable, x.maskWindow)
	LEAQ(element(x.maskWindow, count).Offset(32), x.maskWindow)
}

func (x *avx) load(dst vector, src memory, masked bool) {
	switch d := x.whole(dst); {
	case !masked:
		VMOVUPD(src, d)
	case x.wide:
		VMOVUPD_Z(src, reg.K1, d)
	default:
		VMOVUPD(memory{Base: x.maskWindow}, d)
		VMASKMOVPD(src, d, d)
	}
}

func (x *avx) store(dst memory, src vector, masked bool) {
	switch s := x.whole(src); {
	case !masked:
		VMOVUPD(s, dst)
	case x.wide:
		VMOVUPD(s, reg.K1, dst)
	default:
		VMOVUPD(memory{Base: x.maskWindow}, x.whole(scratch))
		VMASKMOVPD(s, x.whole(scratch), dst)
	}
}

func (x *avx) storeTotal(dst memory, src vector) {
	four, two, upper := src.as(reg.S256), src.as(reg.S128), scratch.as(reg.S128)
	if x.wide {
		VEXTRACTF64X4(U8(1), x.whole(src), scratch.as(reg.S256))
		VADDPD(scratch.as(reg.S256), four, four)
	}
	VEXTRACTF128(U8(1), four, upper)
	VADDPD(upper, two, two)
	VUNPCKHPD(two, two, upper)
	VADDSD(upper, two, two)
	VMOVSD(two, dst)
}

func (x *avx) broadcastReciprocal(dst vector, src memory) {
	low := dst.as(reg.S128)
	VMOVSD(x.one, low)
	VDIVSD(src, low, low)
	VBROADCASTSD(low, x.whole(dst))
}

func (x *avx) broadcast(dst vector, src memory)  { VBROADCASTSD(src, x.whole(dst)) }
func (x *avx) loadFactor(dst vector, src memory) { x.broadcast(dst, src) }
func (x *avx) zero(dst vector)                   { VXORPD(x.whole(dst), x.whole(dst), x.whole(dst)) }
func (x *avx) move(dst, src vector)              { VMOVAPD(x.whole(src), x.whole(dst)) }
func (x *avx) root(v vector)                     { VSQRTPD(x.whole(v), x.whole(v)) }

func (x *avx) apply(op operation, dst, a, b vector) {
	if op == lesser {
		a, b = b, a // In this order a NaN is kept.
	}
	instruction := map[operation]func(...Op){
		plus: VADDPD, minus: VSUBPD, times: VMULPD, lesser: VMINPD,
		addProduct: VFMADD231PD, addScaled: VFMADD231PD, subScaled: VFNMADD231PD,
	}[op]
	instruction(x.whole(b), x.whole(a), x.whole(dst))
}

func (x *avx) hornerStep(y, at, c, spare vector) (result, free vector) {
	VFMADD213PD(x.whole(c), x.whole(at), x.whole(y))
	return y, spare
}

func (x *avx) powerOfTwo(v, s, cutoff vector) {
	const notLess = U8(5) // Holds for ≥ and for NaN.
	power, kept := x.whole(v), x.whole(s)
	if x.wide {
		VCMPPD(notLess, x.whole(s), x.whole(cutoff), reg.K2)
		VPSLLQ_Z(U8(52), power, reg.K2, power)
		return
	}
	VCMPPD(notLess, x.whole(s), x.whole(cutoff), kept)
	VPSLLQ(U8(52), power, power)
	VANDPD(kept, power, power)
}
