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
	transpose(in.byPoint.View(0, half, n, half), in.byFeature.View(half, 0, half, n))
}

// unmix adds to the derivatives by the first half of the features, a row for
// each, what comes through the second half.
func (r rotation) unmix(derivatives linalg.Matrix) {
	half := derivatives.Rows / 2
	addScaled(derivatives.View(0, 0, half, derivatives.Cols), 1, derivatives.View(half, 0, half, derivatives.Cols))
	r.pairs(func(i, k, j int) { linalg.Axpy(r.b[i], derivatives.Row(half+k), derivatives.Row(j)) })
}

// addGradient adds to gradient, which is laid out as b, minus the derivatives of
// Σᵢⱼ pᵢⱼ·r²(xᵢ, xⱼ) under the given weights.
func (r rotation) addGradient(gradient []float64, p *laplacian, in *inputs, weights []float64) {
	product := p.product()
	r.pairs(func(i, k, j int) {
		gradient[i] -= 2 * weights[k] * linalg.Dot(in.byFeature.Row(len(weights)+k), product.Row(j))
	})
}

// laplacian multiplies the unmixed features by the graph Laplacian L of some weights p
// of the pairs of points, which has Σᵢⱼ pᵢⱼ·(uᵢ−uⱼ)(vᵢ−vⱼ) = uᵀLv.
type laplacian struct {
	// x holds the features, and one more that is 1.
	x inputs
	// above and below sum the weights times the features of the other end, for the pairs above and below the diagonal.
	above, below linalg.Matrix
}

func (p *laplacian) reset(in *inputs) {
	n, half := in.count(), in.byFeature.Rows/2
	p.x.byPoint.Reshape(n, half+1)
	p.x.byFeature.Reshape(half+1, n)
	p.x.byPoint.View(0, 0, n, half).CopyFrom(in.byPoint.View(0, 0, n, half))
	p.x.byFeature.View(0, 0, half, n).CopyFrom(in.byFeature.View(0, 0, half, n))
	for i := range n {
		p.x.byPoint.Row(i)[half], p.x.byFeature.Row(half)[i] = 1, 1
	}
	blank(&p.above, half+1, n)
	blank(&p.below, n, half+1)
}

// addStrip takes the strip of the weights' upper triangle that starts at row i, and clears its diagonal.
func (p *laplacian) addStrip(strip linalg.Matrix, i int) {
	size := p.above.Rows
	for r := range strip.Rows {
		strip.Set(r, r, 0)
	}
	linalg.MulAdd(p.above.View(0, i, size, strip.Cols), p.x.byFeature.View(0, i, size, strip.Rows), strip)
	linalg.MulAdd(p.below.View(i, 0, strip.Rows, size), strip, p.x.byPoint.View(i, 0, strip.Cols, size))
}

// product returns Lx for each feature x, as a row.
func (p *laplacian) product() linalg.Matrix {
	last := p.above.Rows - 1
	degrees := p.above.Row(last)
	for k := range last {
		row, x := p.above.Row(k), p.x.byFeature.Row(k)
		for i := range row {
			below := p.below.Row(i)
			row[i] = (degrees[i]+below[last])*x[i] - row[i] - below[k]
		}
	}
	return p.above
}
