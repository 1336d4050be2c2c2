//go:build (amd64 || arm64) && !purego

package simd

// These are in assembly. On amd64 they use AVX-512 if wide is set, and otherwise AVX2.

//go:noescape
func productVector(wide bool, op int, c, a, b Grid, rows, cols, depth int)

//go:noescape
func distancesVector(wide bool, dst, a, bT Grid, weight, limit *float64, rows, cols, dims int)

//go:noescape
func distanceSumsVector(wide bool, sums *[SumDims]Lanes, w, a, bT Grid, limit *float64, rows, cols, dims int)

//go:noescape
func decayVector(wide bool, value, slope, r2 Grid, curve *Curve, table *expTable, rows, cols int)

//go:noescape
func waveVector(wide bool, sine, cosine, turns Grid, table *waveTable, rows, cols int)

//go:noescape
func mulElemVector(wide bool, dst, a, b Grid, rows, cols int)

//go:noescape
func columnSquaresVector(wide bool, sums *float64, a Grid, rows, cols int)

//go:noescape
func dotVector(wide bool, a, b *float64, n int) float64
