// Package simd holds the raw floating-point kernels under package linalg.
//
// Each kernel has an AVX-512, an AVX2, a NEON and a portable implementation. The
// widest one that the processor supports is chosen on first use. The environment
// variable BOLAB_SIMD, set to "avx2" or "portable", caps that choice, and the
// build tag purego leaves the assembly out.
//
// The portable code is the definition, and the assembly gives the same bits
// apart from the sign and payload of a NaN. Each result is one chain of fused
// multiply-adds in a fixed order, so vectors only ever run across independent
// results. The two sums that do run along a vector, Dot and DistanceSums, have
// a fixed number of lanes. In the portable code a product that feeds an
// addition is either a math.FMA or wrapped in float64(), which forbids the
// compiler to fuse it.
//
// The kernels check no bounds, and need at least one row and one column.
package simd

//go:generate go run -C gen . -out kernels_amd64.s
