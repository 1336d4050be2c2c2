package gp

import (
	"math"

	"github.com/bolab-project/bolab/internal/linalg"
)

// evidence computes the log marginal likelihood of a set of data.
type evidence struct {
	*layout
	x inputs
	outcomes

	// The rest is storage. Values and slopes hold one matrix per term.
	values, slopes               []linalg.Matrix
	factor, inverse, work, pairs linalg.Matrix
}

// blockRows is the height of the strips that cover a symmetric matrix's upper triangle.
const blockRows = 16

// strip returns the strip of an upper triangle that starts at row i.
func strip(m linalg.Matrix, i int) linalg.Matrix {
	return m.View(i, i, min(blockRows, m.Rows-i), m.Cols-i)
}

// stripInputs returns the points of the rows and of the columns of the strip that starts at row i.
func (e *evidence) stripInputs(i int) (a, bT linalg.Matrix) {
	n := e.x.count()
	return e.x.byPoint.View(i, 0, min(blockRows, n-i), e.width()), e.x.byFeature.View(0, i, e.width(), n-i)
}

// logLikelihood returns the log density of the outcomes, or -Inf if R + noise
// cannot be factorised. It stores the gradient by theta in gradient.
func (e *evidence) logLikelihood(theta, gradient []float64) float64 {
	c := e.correlation(theta)
	e.mix(&e.x, theta)
	if !e.factorise(c, theta) {
		return math.Inf(-1)
	}
	n := e.x.count()
	s := e.solve(e.factor, &summary{}, e.layout, theta)
	value := logDensity(e.factor, s)

	// The derivative by an entry of R is half that entry of ααᵀ/s² − (R + noise)⁻¹.
	// Inverse becomes minus that matrix.
	e.inverse.Reshape(n, n)
	linalg.Inverse(e.inverse, e.factor, &e.work)
	clear(gradient)
	byKnownNoise := make([]float64, n)
	for i := range n {
		row := e.inverse.Row(i)
		linalg.Axpy(-s.alpha[i]/s.variance, s.alpha[i:], row[i:])
		row[i] /= 2 // the entries above the diagonal stand for two
		clear(row[i-i%blockRows : i])
		if noise := e.rowNoise(i, e.layout, theta); !e.isKnown(i) {
			early := e.earlyNoise(i, e.layout, theta)
			gradient[e.noise] -= row[i] * (noise - early - leastNoise)
			gradient[e.early] -= row[i] * early
		} else {
			byKnownNoise[i] = -row[i] * (noise - leastNoise)
			gradient[e.variance] -= byKnownNoise[i]
		}
	}
	if e.known != nil {
		gradient[e.variance] += (s.misfit/s.variance - float64(n)) / 2
	}
	e.addKernelGradient(gradient, c, theta)
	return value + e.logJacobian(gradient, s, byKnownNoise, theta[e.offset])
}

// logDensity returns that of the warped outcomes.
func logDensity(factor linalg.Matrix, s solution) float64 {
	value := -(s.misfit/s.variance + float64(factor.Rows)*math.Log(2*math.Pi*s.variance)) / 2
	for i := range factor.Rows {
		value -= math.Log(factor.At(i, i))
	}
	return value
}

// factorise computes each term, and the Cholesky factor of R + noise.
func (e *evidence) factorise(c correlation, theta []float64) bool {
	n := e.x.count()
	if len(e.values) != len(c) {
		e.values, e.slopes = make([]linalg.Matrix, len(c)), make([]linalg.Matrix, len(c))
	}
	e.factor.Reshape(n, n)
	e.factor.Zero()
	for t := range c {
		e.values[t].Reshape(n, n)
		e.slopes[t].Reshape(n, n)
		for i := 0; i < n; i += blockRows {
			a, bT := e.stripInputs(i)
			c[t].evaluate(strip(e.values[t], i), strip(e.slopes[t], i), a, bT)
			addScaled(strip(e.factor, i), c[t].share, strip(e.values[t], i))
		}
	}
	for i := range n {
		e.factor.Row(i)[i] += e.rowNoise(i, e.layout, theta)
	}
	return linalg.Cholesky(e.factor, 0)
}

func (e *evidence) addKernelGradient(gradient []float64, c correlation, theta []float64) {
	if e.rotated {
		e.pairs.Reshape(e.x.count(), e.x.count())
		e.pairs.Zero()
	}
	for t, term := range c {
		byShare, byWeights := 0.0, make([]float64, len(term.weights))
		for i := 0; i < e.x.count(); i += blockRows {
			inverse, value, slope := strip(e.inverse, i), strip(e.values[t], i), strip(e.slopes[t], i)
			for r := 0; r < inverse.Rows && len(c) > 1; r++ {
				byShare -= term.share * linalg.Dot(inverse.Row(r), value.Row(r))
			}
			linalg.MulElem(slope, slope, inverse)
			a, bT := term.restrict(e.stripInputs(i))
			linalg.DistanceSums(byWeights, slope, a, bT, term.limits)
			if e.rotated && t < len(e.kernels) {
				addScaled(strip(e.pairs, i), -term.share, slope)
			}
		}
		for k, weight := range term.weights {
			byWeights[k] *= -term.share * weight
		}
		e.addTermGradient(gradient, theta, t, term, byShare, byWeights)
	}
	if e.rotated {
		e.rotation(theta).addGradient(gradient[e.mixes:], e.pairs, &e.x, c[0].weights, &e.work)
	}
}

// logJacobian returns what turns the density of z into that of y, and stores the whole derivative by the warp's offset.
func (e *evidence) logJacobian(gradient []float64, s solution, byKnownNoise []float64, logOffset float64) (value float64) {
	if e.warp.spread == 0 {
		return 0
	}
	for i, y := range e.y {
		ofValue, ofLogSlope := e.warp.sensitivity(y, logOffset)
		gradient[e.offset] += 2*byKnownNoise[i]*ofLogSlope - s.alpha[i]/s.variance*ofValue
		// The lowest outcome defines the warp, so its own slope would reward an ever smaller offset.
		y = max(y, e.warp.second)
		_, ofLogSlope = e.warp.sensitivity(y, logOffset)
		value += math.Log(e.warp.slope(y, logOffset))
		gradient[e.offset] += ofLogSlope
	}
	return value
}
