package main

import (
	"go/types"
	"log"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"golang.org/x/tools/go/packages"
)

var kernels = []struct {
	name string
	body func(*machine)
}{
	{"productVector", (*machine).product},
	{"distancesVector", (*machine).distances},
	{"distanceSumsVector", (*machine).distanceSums},
	{"decayVector", (*machine).decay},
	{"waveVector", (*machine).wave},
	{"mulElemVector", (*machine).mulElem},
	{"columnSquaresVector", (*machine).columnSquares},
	{"dotVector", (*machine).dot},
}

func main() {
	// Signatures and struct layouts come from package simd, and the output goes there.
	if err := os.Chdir(".."); err != nil {
		log.Fatal(err)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax}, ".")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		log.Fatal("cannot load package simd: ", err)
	}
	simd := loaded[0].Types

	build.Package(".")
	build.ConstraintExpr("!purego")
	var text neon
	avx2, avx512 := avxMachines()
	arm := neonMachine(&text)
	for _, k := range kernels {
		signature := gotypes.NewSignature(simd, simd.Scope().Lookup(k.name).Type().(*types.Signature))

		avx2.function(k.name, signature)
		avx2.jumpUnless(address(signature.Params().Lookup("wide")), "avx2")
		avx512.emit(signature, k.body)
		avx2.mark("avx2")
		avx2.emit(signature, k.body)

		arm.function(k.name, signature)
		arm.emit(signature, k.body)
	}
	build.Generate()
	if err := os.WriteFile("kernels_arm64.s", text.Bytes(), 0o644); err != nil {
		log.Fatal(err)
	}
}
