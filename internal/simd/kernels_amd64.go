//go:build !purego

package simd

import "golang.org/x/sys/cpu"

func widest() Path {
	switch {
	case !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return Portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return AVX512
	}
	return AVX2
}

//go:noescape
func productAVX2(op int, c, a, b Grid, rows, cols, depth int)

//go:noescape
func productAVX512(op int, c, a, b Grid, rows, cols, depth int)

//go:noescape
func distancesAVX2(dst, a, bT Grid, weight, limit *float64, rows, cols, dims int)

//go:noescape
func distancesAVX512(dst, a, bT Grid, weight, limit *float64, rows, cols, dims int)

//go:noescape
func distanceSumsAVX2(sums *[SumDims]Lanes, w, a, bT Grid, limit *float64, rows, cols, dims int)

//go:noescape
func distanceSumsAVX512(sums *[SumDims]Lanes, w, a, bT Grid, limit *float64, rows, cols, dims int)

//go:noescape
func decayAVX2(value, slope, r2 Grid, curve *Curve, table *expTable, rows, cols int)

//go:noescape
func decayAVX512(value, slope, r2 Grid, curve *Curve, table *expTable, rows, cols int)

//go:noescape
func waveAVX2(sine, cosine, turns Grid, table *waveTable, rows, cols int)

//go:noescape
func waveAVX512(sine, cosine, turns Grid, table *waveTable, rows, cols int)

//go:noescape
func mulElemAVX2(dst, a, b Grid, rows, cols int)

//go:noescape
func mulElemAVX512(dst, a, b Grid, rows, cols int)

//go:noescape
func columnSquaresAVX2(sums *float64, a Grid, rows, cols int)

//go:noescape
func columnSquaresAVX512(sums *float64, a Grid, rows, cols int)

//go:noescape
func dotAVX2(a, b *float64, n int) float64

//go:noescape
func dotAVX512(a, b *float64, n int) float64
