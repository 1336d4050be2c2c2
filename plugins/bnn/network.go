package bnn

import (
	"math"

	"github.com/bolab-project/bolab/internal/linalg"
)

// network is f(x) = c + Σⱼ vⱼ·φ(wⱼ·x). Its weights, like any vector over them,
// come in blocks of one per unit: a block for each input, then v, then c alone.
type network struct {
	inputs, units int
	weights       []float64
}

// activate returns the bump φ(z) = 1/√(1 + z²) and its first two derivatives. With
// an unbounded φ, the doubt would be greatest at the box's edges and hold a search there.
func activate(z float64) (value, slope, bend float64) {
	value = 1 / math.Sqrt(1+z*z)
	square := value * value
	return value, -z * square * value, (3*z*z*square - 1) * square * value
}

// block returns one block of a vector over the weights.
func (n network) block(vector []float64, k int) []float64 {
	return vector[k*n.units : min((k+1)*n.units, len(vector))]
}

// hidden returns the inputs' blocks of a vector over the weights, as rows.
func (n network) hidden(vector []float64) linalg.Matrix {
	return linalg.Matrix{Rows: n.inputs, Cols: n.units, Stride: n.units, Data: vector}
}

// sums returns wⱼ·x for the w in the given vector, with a row per point.
func (n network) sums(x linalg.Matrix, vector []float64) linalg.Matrix {
	z := linalg.New(x.Rows, n.units)
	linalg.MulAdd(z, x, n.hidden(vector))
	return z
}

// outputs returns f at each point.
func (n network) outputs(x linalg.Matrix) []float64 {
	z, f := n.sums(x, n.weights), make([]float64, x.Rows)
	for i := range f {
		row := z.Row(i)
		for j, sum := range row {
			row[j], _, _ = activate(sum)
		}
		f[i] = linalg.Dot(row, n.block(n.weights, n.inputs)) + n.weights[len(n.weights)-1]
	}
	return f
}

// jacobian stores the derivatives of f by the weights, with a row per point.
func (n network) jacobian(into *linalg.Matrix, x linalg.Matrix) {
	into.Reshape(x.Rows, len(n.weights))
	into.Zero()
	z, v := n.sums(x, n.weights), n.block(n.weights, n.inputs)
	for i := range x.Rows {
		row, pulls := into.Row(i), z.Row(i)
		values := n.block(row, n.inputs)
		for j, sum := range pulls {
			value, slope, _ := activate(sum)
			values[j], pulls[j] = value, v[j]*slope
		}
		linalg.MulAddT(n.hidden(row), x.View(i, 0, 1, x.Cols), repeated(pulls, 1))
		row[len(row)-1] = 1
	}
}

// gradients returns a function that differentiates, by each input, the product
// of one point's Jacobian with a vector over the weights.
func (n network) gradients(x linalg.Matrix) func(vector []float64) []float64 {
	z, v := n.sums(x, n.weights).Row(0), n.block(n.weights, n.inputs)
	slopes, pulls, bends := make([]float64, n.units), make([]float64, n.units), make([]float64, n.units)
	for j, sum := range z {
		_, slope, bend := activate(sum)
		slopes[j], pulls[j], bends[j] = slope, v[j]*slope, v[j]*bend
	}
	return func(vector []float64) []float64 {
		bySum, gradient := n.sums(x, vector).Row(0), make([]float64, n.inputs)
		for j, outer := range n.block(vector, n.inputs) {
			bySum[j] = bySum[j]*bends[j] + outer*slopes[j]
		}
		for k := range gradient {
			gradient[k] = linalg.Dot(bySum, n.block(n.weights, k)) + linalg.Dot(pulls, n.block(vector, k))
		}
		return gradient
	}
}
