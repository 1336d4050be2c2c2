package benchmarks

import "math"

// rotation is an orthogonal matrix, stored as its columns.
type rotation [][]float64

// newRotation orthonormalises dim columns, given one after another, in place.
// Standard normal entries give a uniformly random rotation or reflection.
func newRotation(dim int, entries []float64) rotation {
	r := make(rotation, dim)
	for j := range r {
		column := entries[j*dim : (j+1)*dim]
		for _, earlier := range r[:j] {
			addScaled(column, -dot(column, earlier), earlier)
		}
		length := math.Sqrt(dot(column, column))
		for i := range column {
			column[i] /= length
		}
		r[j] = column
	}
	return r
}

func (r rotation) apply(x []float64) []float64 {
	z := make([]float64, len(x))
	for j, column := range r {
		addScaled(z, x[j], column)
	}
	return z
}

func (r rotation) undo(z []float64) []float64 {
	return generate(len(z), func(j int) float64 { return dot(r[j], z) })
}

// dot adds in a fixed order, so that a problem has the same bits in every run.
func dot(a, b []float64) (total float64) {
	for i, v := range a {
		total += v * b[i]
	}
	return total
}

func addScaled(to []float64, factor float64, x []float64) {
	for i, v := range x {
		to[i] += factor * v
	}
}

// mapped returns the vector of f applied to each index and element of x.
func mapped(x []float64, f func(j int, v float64) float64) []float64 {
	return generate(len(x), func(j int) float64 { return f(j, x[j]) })
}
