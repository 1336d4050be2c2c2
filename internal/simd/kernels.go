package simd

func widest() Path { return Portable }

func Product(op Op, c, a, b Grid, rows, cols, depth int) {
	productPortable(op, c, a, b, rows, cols, depth)
}
func Distances(dst, a, bT Grid, weight, limit *float64, rows, cols, dims int) {
	distancesPortable(dst, a, bT, weight, limit, rows, cols, dims)
}
func DistanceSums(sums *[SumDims]Lanes, w, a, bT Grid, limit *float64, rows, cols, dims int) {
	distanceSumsPortable(sums, w, a, bT, limit, rows, cols, dims)
}
func Decay(value, slope, r2 Grid, curve *Curve, rows, cols int) {
	decayPortable(value, slope, r2, curve, &expConstants, rows, cols)
}
func MulElem(dst, a, b Grid, rows, cols int)              { mulElemPortable(dst, a, b, rows, cols) }
func ColumnSquares(sums *float64, a Grid, rows, cols int) { columnSquaresPortable(sums, a, rows, cols) }
func Dot(a, b *float64, n int) float64                    { return dotPortable(a, b, n) }
