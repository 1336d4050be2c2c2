package simd

// Product applies op to the rows×cols matrix C, with A of shape rows×depth and B
// of shape depth×cols. rows is at most TileRows, or ThinRows if cols is at most
// ThinCols. depth may be 0, and A may have any steps.
func Product(op Op, c, a, b Grid, rows, cols, depth int) {
	if p := Active(); p == Portable {
		productPortable(op, c, a, b, rows, cols, depth)
	} else {
		productVector(p == AVX512, int(op), c, a, b, rows, cols, depth)
	}
}

// Distances sets dst[i][j] = Σₖ weight[k]·min((a[i][k] − bT[k][j])², limit[k]).
// dims is positive.
func Distances(dst, a, bT Grid, weight, limit *float64, rows, cols, dims int) {
	if p := Active(); p == Portable {
		distancesPortable(dst, a, bT, weight, limit, rows, cols, dims)
	} else {
		distancesVector(p == AVX512, dst, a, bT, weight, limit, rows, cols, dims)
	}
}

// DistanceSums adds w[i][j]·min((a[i][k] − bT[k][j])², limit[k]) to
// sums[k][j mod 8], column by column. dims is from 1 to SumDims.
func DistanceSums(sums *[SumDims]Lanes, w, a, bT Grid, limit *float64, rows, cols, dims int) {
	if p := Active(); p == Portable {
		distanceSumsPortable(sums, w, a, bT, limit, rows, cols, dims)
	} else {
		distanceSumsVector(p == AVX512, sums, w, a, bT, limit, rows, cols, dims)
	}
}

// Decay adds curve at each element of r2 to value and slope. slope is the zero Grid if it is
// not wanted.
func Decay(value, slope, r2 Grid, curve *Curve, rows, cols int) {
	if p := Active(); p == Portable {
		decayPortable(value, slope, r2, curve, &expConstants, rows, cols)
	} else {
		decayVector(p == AVX512, value, slope, r2, curve, &expConstants, rows, cols)
	}
}

// Wave sets sine to sin(2π·turns), and cosine likewise unless it is the zero Grid.
func Wave(sine, cosine, turns Grid, rows, cols int) {
	if p := Active(); p == Portable {
		wavePortable(sine, cosine, turns, &waveConstants, rows, cols)
	} else {
		waveVector(p == AVX512, sine, cosine, turns, &waveConstants, rows, cols)
	}
}

// MulElem sets dst[i][j] = a[i][j]·b[i][j].
func MulElem(dst, a, b Grid, rows, cols int) {
	if p := Active(); p == Portable {
		mulElemPortable(dst, a, b, rows, cols)
	} else {
		mulElemVector(p == AVX512, dst, a, b, rows, cols)
	}
}

// ColumnSquares adds a[i][j]² to sums[j], row by row.
func ColumnSquares(sums *float64, a Grid, rows, cols int) {
	if p := Active(); p == Portable {
		columnSquaresPortable(sums, a, rows, cols)
	} else {
		columnSquaresVector(p == AVX512, sums, a, rows, cols)
	}
}

// Dot returns the sum of a[i]·b[i] over n elements.
func Dot(a, b *float64, n int) float64 {
	var sum float64
	if p := Active(); p == Portable {
		sum = dotPortable(a, b, n)
	} else {
		sum = dotVector(p == AVX512, a, b, n)
	}
	// A lane that underflowed to −0 loses its sign when it lies past the end
	// of a partial vector. Adding 0 drops that sign on every path.
	return sum + 0
}
