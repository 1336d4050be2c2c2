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

	// The rest is storage. Only the first three matrices have a row and a column for each result.
	factor, inverse, work linalg.Matrix
	r2, value, slope      linalg.Matrix
	pairs                 laplacian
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
	n, c := e.x.count(), e.correlation(theta)
	noises := e.noises(0, n, e.layout, theta)
	e.mix(&e.x, theta)
	if !e.factorise(c, noises) {
		return math.Inf(-1)
	}
	s := e.solve(e.factor, &summary{}, e.layout, theta)
	value := logDensity(e.factor, s)

	// The derivative by an entry of R is half that entry of ααᵀ/s² − (R + noise)⁻¹.
	// Inverse becomes minus that matrix.
	e.inverse.Reshape(n, n)
	linalg.Inverse(e.inverse, e.factor, &e.work)
	clear(gradient)
	byKnownNoise, w := make([]float64, n), e.warp.at(theta[e.offset])
	for i := range n {
		row := e.inverse.Row(i)
		linalg.Axpy(-s.alpha[i]/s.variance, s.alpha[i:], row[i:])
		row[i] /= 2 // the entries above the diagonal stand for two
		clear(row[i-i%blockRows : i])
		plain, early, known := e.noiseParts(i, e.layout, theta, &w)
		gradient[e.noise] -= row[i] * plain
		gradient[e.early] -= row[i] * early
		byKnownNoise[i] = -row[i] * known
		gradient[e.variance] -= byKnownNoise[i]
	}
	if e.known != nil {
		gradient[e.variance] += (s.misfit/s.variance - float64(n)) / 2
	}
	e.addKernelGradient(gradient, e.local(c), theta)
	return value + e.logJacobian(gradient, s, byKnownNoise, w)
}

// logDensity returns that of the warped outcomes.
func logDensity(factor linalg.Matrix, s solution) float64 {
	value := -(s.misfit/s.variance + float64(factor.Rows)*math.Log(2*math.Pi*s.variance)) / 2
	for i := range factor.Rows {
		value -= math.Log(factor.At(i, i))
	}
	return value
}

// factorise computes the Cholesky factor of R + noise.
func (e *evidence) factorise(c correlation, noises []float64) bool {
	n := e.x.count()
	e.factor.Reshape(n, n)
	for i := 0; i < n; i += blockRows {
		a, bT := e.stripInputs(i)
		c.evaluate(strip(e.factor, i), nil, a, bT, &e.r2)
	}
	addDiagonal(e.factor, noises, 0)
	return linalg.Cholesky(e.factor, 0)
}

// addKernelGradient adds the derivatives by the shares, the length scales and the rotation.
// It evaluates the kernels again, strip by strip: keeping them all would take too much memory.
func (e *evidence) addKernelGradient(gradient []float64, c correlation, theta []float64) {
	// These are sums over the pairs of results, weighted by inverse: of each
	// group's kernels, and of each term's slope times a squared difference.
	values, slopes := make([]float64, len(e.kernels)+1), make([]float64, 2*e.count())
	if e.rotated {
		e.pairs.reset(&e.x)
	}
	for i := 0; i < e.x.count(); i += blockRows {
		e.sumStrip(values, slopes, c, i)
	}
	for t, term := range c {
		for k, weight := range term.weights {
			byLength := 2 * weight * termSums(slopes, c, t)[k]
			gradient[(term.first+k)%e.count()] += byLength
			if t > 0 {
				gradient[e.stretch] += byLength
			}
		}
	}
	total := linalg.Dot(values, ones(len(values)))
	for group, share := range e.groupShares(theta)[1:] {
		gradient[e.shares+group] += share*total - values[group+1]
	}
	if e.rotated {
		e.rotation(theta).addGradient(gradient[e.mixes:], &e.pairs, &e.x, c[0].weights)
	}
}

// termSums returns term t's part of a list with an entry for each weight of each term.
func termSums(sums []float64, c correlation, t int) []float64 {
	if t == 0 {
		return sums[:len(c[0].weights)]
	}
	return sums[len(c[0].weights)+t-1:][:1]
}

func (e *evidence) sumStrip(values, slopes []float64, c correlation, i int) {
	inverse := strip(e.inverse, i)
	a, bT := e.stripInputs(i)
	endGroup := func(group int) {
		for r := range inverse.Rows {
			values[group] += linalg.Dot(inverse.Row(r), e.value.Row(r))
		}
		clear(e.value.Data)
	}
	e.r2.Reshape(inverse.Rows, inverse.Cols)
	blank(&e.value, inverse.Rows, inverse.Cols)
	for t := range c {
		term := &c[t]
		term.distances(e.r2, a, bT)
		blank(&e.slope, inverse.Rows, inverse.Cols)
		for k := range term.kernels {
			term.kernels[k].add(e.value, e.slope, e.r2)
			if t == 0 && len(e.priors) > e.shares {
				endGroup(k)
			}
		}
		linalg.MulElem(e.slope, e.slope, inverse)
		ownA, ownBT := term.restrict(a, bT)
		linalg.DistanceSums(termSums(slopes, c, t), e.slope, ownA, ownBT, term.limits)
		if t == 0 && e.rotated {
			e.pairs.addStrip(e.slope, i)
		}
	}
	if e.additive {
		endGroup(len(e.kernels))
	}
}

// logJacobian returns what turns the density of z into that of y, and stores the whole derivative by the warp's offset.
func (e *evidence) logJacobian(gradient []float64, s solution, byKnownNoise []float64, w warp) (value float64) {
	if w.spread == 0 {
		return 0
	}
	for i, y := range e.y {
		gradient[e.offset] += 2*byKnownNoise[i]*w.logSlopeByOffset(y) - s.alpha[i]/s.variance*w.valueByOffset(y)
		// The lowest outcome defines the warp, so its own slope would reward an ever smaller offset.
		y = max(y, w.second)
		value += math.Log(w.slope(y))
		gradient[e.offset] += w.logSlopeByOffset(y)
	}
	return value
}
