package gp

import (
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// projection describes many points by what the values u at a few of them, the
// inducing points Z, say about each:
//
//	f(xᵢ) = vᵢ·w + residual,  w = U⁻ᵀu ~ N(0, I),  vᵢ = U⁻ᵀ·R(Z, xᵢ),  UᵀU = R(Z, Z) + blur
//
// It depends on the points and the hyperparameters, but not on the outcomes.
type projection struct {
	points, inducing core.Points
	// blur is the variance by which each u differs from f(Z). Without it a
	// noise-free result at an inducing point would fix its u, and the other
	// results would count for nothing.
	blur   []float64
	factor linalg.Matrix
	// v holds vᵢ after vᵢ. Single precision errs by far less than leastNoise allows.
	v []float32
	// residuals holds the variance 1 − |vᵢ|² of each point's residual.
	residuals []float64
}

// project makes p the projection of points on at most size of them.
func (p *projection) project(l *layout, theta []float64, points core.Points, size int, seed core.Seed) error {
	var z inputs
	var cross, scratch linalg.Matrix
	c, cover := l.correlation(theta), newCover(l, theta, points)
	p.points, p.inducing = points, points.Select(cover.inducing(size, seed))
	l.prepare(&z, p.inducing, theta)
	if err := p.factorise(c, &z); err != nil {
		return err
	}
	n, m := points.Len(), z.count()
	if cap(p.v) < n*m {
		p.v = nil // the old ones may be freed first
		p.v = make([]float32, n*m, n*m+n*m/16)
	}
	p.v, p.residuals = p.v[:n*m], make([]float64, n)
	for from := 0; from < n; from += batch {
		count := min(batch, n-from)
		cross.Reshape(m, count)
		c.evaluate(cross, nil, z.byPoint, cover.x.byFeature.View(0, from, l.width(), count), &scratch)
		linalg.SolveT(p.factor, cross)
		linalg.ColumnSquares(p.residuals[from:from+count], cross)
		storeColumns(p.v[from*m:], cross)
	}
	for i, explained := range p.residuals {
		p.residuals[i] = max(1-explained, 0)
	}
	return nil
}

// blurShare is a blur's part of the variance that the other inducing points
// leave at that one, which is about the residual variance of the points around it.
const blurShare = 0.3

// factorise sets the blur and the factor.
func (p *projection) factorise(c correlation, z *inputs) error {
	m := z.count()
	r, inverse := linalg.New(m, m), linalg.New(m, m)
	var scratch linalg.Matrix
	c.evaluate(r, nil, z.byPoint, z.byFeature, &scratch)
	p.factor.Reshape(m, m)
	withBlur := func() bool {
		p.factor.CopyFrom(r)
		addDiagonal(p.factor, p.blur, 0)
		return linalg.Cholesky(p.factor, 0)
	}
	p.blur = slices.Repeat([]float64{leastNoise}, m)
	if err := withJitter(p.blur, withBlur); err != nil {
		return err
	}
	linalg.Inverse(inverse, p.factor, &scratch)
	for j := range p.blur {
		p.blur[j] = max(p.blur[j], blurShare/inverse.At(j, j))
	}
	return withJitter(p.blur, withBlur)
}

// storeColumns writes the columns of src to dst, one after the other.
func storeColumns(dst []float32, src linalg.Matrix) {
	const height = 16 // a cache line of dst
	for top := 0; top < src.Rows; top += height {
		for j := range src.Cols {
			line, at := dst[j*src.Rows+top:][:min(height, src.Rows-top)], top*src.Stride+j
			for i := range line {
				line[i] = float32(src.Data[at+i*src.Stride])
			}
		}
	}
}

// row writes scale·vᵢ to dst.
func (p *projection) row(dst []float64, i int, scale float64) {
	for j, v := range p.v[i*len(dst):][:len(dst)] {
		dst[j] = scale * float64(v)
	}
}
