package bnn

import (
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/internal/linalg"
)

// posterior is Bayesian linear regression, t = J·u + e, in which u and e are
// standard normal. Given t, u has the mean Gᵀt and the covariance
//
//	Σ = (I + JᵀJ)⁻¹ = I − JᵀG,  with the gain G = JΣ = (I + JJᵀ)⁻¹J.
//
// It factorises the smaller of the two matrices.
type posterior struct {
	design, transposed, gain, factor linalg.Matrix
}

// isTall reports whether there are more rows than weights.
func (p *posterior) isTall() bool { return p.design.Rows > p.design.Cols }

// update works out the rest from the design J.
func (p *posterior) update() error {
	transpose(&p.transposed, p.design)
	short, long := p.design, p.transposed
	if p.isTall() {
		short, long = long, short
	}
	p.factor.Reshape(short.Rows, short.Rows)
	p.factor.Zero()
	const band = 24 // Only the upper triangle is needed.
	for i := 0; i < short.Rows; i += band {
		rows, cols := min(band, short.Rows-i), short.Rows-i
		linalg.MulAdd(p.factor.View(i, i, rows, cols), short.View(i, 0, rows, short.Cols), long.View(0, i, long.Rows, cols))
	}
	for i := range short.Rows {
		p.factor.Row(i)[i]++
	}
	if !linalg.Cholesky(p.factor, 0) {
		return errors.New("the network's posterior is not positive definite")
	}
	if p.isTall() {
		p.covary(&p.gain, p.design)
		return nil
	}
	p.gain.Reshape(p.design.Rows, p.design.Cols)
	p.gain.CopyFrom(p.design)
	p.divide(p.gain)
	return nil
}

// divide multiplies b by the inverse of the matrix that was factorised.
func (p *posterior) divide(b linalg.Matrix) {
	linalg.SolveT(p.factor, b)
	linalg.Solve(p.factor, b)
}

// covary stores rows·Σ.
func (p *posterior) covary(into *linalg.Matrix, rows linalg.Matrix) {
	if p.isTall() {
		var columns linalg.Matrix
		transpose(&columns, rows)
		p.divide(columns)
		transpose(into, columns)
		return
	}
	overlaps := linalg.New(rows.Rows, p.design.Rows)
	linalg.MulAdd(overlaps, rows, p.transposed)
	floats.Scale(-1, overlaps.Data)
	into.Reshape(rows.Rows, rows.Cols)
	into.CopyFrom(rows)
	linalg.MulAdd(*into, overlaps, p.gain)
}

// solve returns the mean of u given t, and what that leaves of t unexplained.
func (p *posterior) solve(t []float64) (u, residuals []float64) {
	u, residuals = make([]float64, p.design.Cols), make([]float64, len(t))
	linalg.MulAdd(repeated(u, 1), repeated(t, 1), p.gain)
	for i, v := range t {
		residuals[i] = v - linalg.Dot(p.design.Row(i), u)
	}
	return u, residuals
}

// shares returns how far the data determine each weight, and how far each row
// determines its own fit. Both go from 0 to 1, and have the same sum.
func (p *posterior) shares() (ofWeights, ofRows []float64) {
	ofWeights, ofRows = make([]float64, p.design.Cols), make([]float64, p.design.Rows)
	products := make([]float64, p.design.Cols)
	for i := range ofRows {
		row, gain := p.design.Row(i), p.gain.Row(i)
		linalg.MulElem(repeated(products, 1), repeated(row, 1), repeated(gain, 1))
		linalg.Axpy(1, products, ofWeights)
		ofRows[i] = linalg.Dot(row, gain)
	}
	return ofWeights, ofRows
}

// repeated returns a matrix in which every row is the given one.
func repeated(row []float64, rows int) linalg.Matrix {
	return linalg.Matrix{Rows: rows, Cols: len(row), Data: row}
}

func transpose(into *linalg.Matrix, a linalg.Matrix) {
	into.Reshape(a.Cols, a.Rows)
	for i := range a.Rows {
		for j, v := range a.Row(i) {
			into.Data[j*into.Stride+i] = v
		}
	}
}
