// Gen writes package simd's assembly, once for each vector width. Run it with
// go generate in that package. It is a module of its own so that bolab does
// not depend on avo.
//
// Every kernel mirrors its portable twin in package simd operation for
// operation. Go's assembler puts the destination last, so VSUBPD(b, a, d) is
// d = a − b, VFMADD231PD(a, b, d) is d += a·b, and VFMADD213PD(c, x, d) is
// d = d·x + c.
package main
