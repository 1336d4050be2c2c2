package gp

import "github.com/bolab-project/bolab/internal/linalg"

// rotation lets the kernel's axes lean, so that it can follow a valley that
// runs across the inputs. The kernels over all features see, in place of each
// rotated column xₖ, the mix xₖ + Σⱼ bₖⱼ·xⱼ over the other rotated columns.
type rotation struct {
	// columns lists the rotated columns, and b holds bₖⱼ for each of pairs in turn.
	columns []int
	b       []float64
}

// maxRotated is the most columns whose mixes the data of a typical run can pin down.
const maxRotated = 12

func newRotation(f features) rotation {
	var r rotation
	for j, column := range f.columns {
		if f.isNumeric(j) && !column.Conditional && !column.Fidelity {
			r.columns = append(r.columns, j)
		}
	}
	if len(r.columns) < 2 || len(r.columns) > maxRotated {
		return rotation{}
	}
	return r
}

// pairs calls visit with the index in b of each pair of different columns.
func (r rotation) pairs(visit func(i, k, j int)) {
	i := 0
	for _, k := range r.columns {
		for _, j := range r.columns {
			if j != k {
				visit(i, k, j)
				i++
			}
		}
	}
}

// mix sets the second half of in's features from the first.
func (r rotation) mix(in *inputs) {
	n, half := in.count(), in.byFeature.Rows/2
	in.byFeature.View(half, 0, half, n).CopyFrom(in.byFeature.View(0, 0, half, n))
	r.pairs(func(i, k, j int) { linalg.Axpy(r.b[i], in.byFeature.Row(j), in.byFeature.Row(half+k)) })
	for k := half; k < 2*half; k++ {
		for i, v := range in.byFeature.Row(k) {
			in.byPoint.Set(i, k, v)
		}
	}
}

// unmix adds to the derivatives by the first half of the features, a row for
// each, what comes through the second half.
func (r rotation) unmix(derivatives linalg.Matrix) {
	half := derivatives.Rows / 2
	addScaled(derivatives.View(0, 0, half, derivatives.Cols), 1, derivatives.View(half, 0, half, derivatives.Cols))
	r.pairs(func(i, k, j int) { linalg.Axpy(r.b[i], derivatives.Row(half+k), derivatives.Row(j)) })
}

// addGradient adds to gradient, which is laid out as b, the derivatives of
// Σᵢⱼ pairs[i][j]·r²(xᵢ, xⱼ) under the given weights. Pairs is upper triangular.
func (r rotation) addGradient(gradient []float64, pairs linalg.Matrix, in *inputs, weights []float64, scratch *linalg.Matrix) {
	n, half := in.count(), len(weights)
	// Pairs becomes minus its graph Laplacian L, as Σᵢⱼ pairs[i][j]·(uᵢ−uⱼ)(vᵢ−vⱼ) = uᵀLv.
	for i := range n {
		row, degree := pairs.Row(i), 0.0
		row[i] = 0
		for j, v := range row {
			if degree += v; j > i {
				pairs.Set(j, i, v)
			}
		}
		row[i] = -degree
	}
	scratch.Reshape(half, n)
	scratch.Zero()
	linalg.MulAdd(*scratch, in.byFeature.View(0, 0, half, n), pairs)
	r.pairs(func(i, k, j int) {
		gradient[i] -= 2 * weights[k] * linalg.Dot(in.byFeature.Row(half+k), scratch.Row(j))
	})
}
