package main

import (
	"log"
	"os"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

func main() {
	// Signatures and struct layouts come from package simd, and -out is
	// relative to it.
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	Package(".")
	ConstraintExpr("!purego")
	one := ConstData("one", operand.F64(1))
	for _, m := range []*machine{
		{name: "AVX2", lanes: 4, one: one, maskTable: maskTable()},
		{name: "AVX512", lanes: 8, one: one},
	} {
		m.product()
		m.distances()
		m.distanceSums()
		m.decay()
		m.mulElem()
		m.columnSquares()
		m.dot()
		m.wave()
	}
	Generate()
}
