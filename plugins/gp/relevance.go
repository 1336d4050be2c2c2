package gp

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/internal/linalg"
)

// The sparse prior is that of SAASBO (Eriksson and Jankowiak, 2021):
//
//	τ ~ half-Cauchy(0.1),  1/ℓₖ² ~ half-Cauchy(τ)
//
// Most inputs gather at 1/ℓ² = τ, which the data push towards 0, and the heavy
// tail lets a few escape. SAASBO samples from the posterior. This takes its
// mode, in the logarithms of τ and ℓ.

// shrinkagePrior is that of log τ. Only its centre, its limits and the size of its steps apply.
var shrinkagePrior = prior{math.Log(0.1), 1, math.Log(1e-6), math.Log(100)}

// logHalfCauchy returns the log density, up to a constant, of the logarithm x of a standard half-Cauchy variable, and its slope.
func logHalfCauchy(x float64) (value, slope float64) { return -math.Log(math.Cosh(x)), -math.Tanh(x) }

// logSparsePrior is logPrior for τ and the length scales that it shrinks.
func (l *layout) logSparsePrior(theta, gradient []float64) float64 {
	value, slope := logHalfCauchy(theta[l.shrinkage] - shrinkagePrior.centre)
	gradient[l.shrinkage] += slope
	for k := range l.count() {
		if l.isSetting(k) {
			own, slope := logHalfCauchy(-2*theta[k] - theta[l.shrinkage])
			value += own
			gradient[k] -= 2 * slope
			gradient[l.shrinkage] -= slope
		}
	}
	return value
}

// A trial of an input gives it this length scale, and puts what the inputs so far leave unexplained down to this noise.
const trialScale, trialNoise = 0.6, 0.3

// sparseStart returns hyperparameters under which only a few inputs matter.
// From equal length scales the slope leads to a mode in which all matter a
// little. So this adds one input at a time, the one that raises the likelihood most.
func (e *evidence) sparseStart() []float64 {
	const mostInputs = 12
	theta, n := e.centres(), e.x.count()
	theta[e.noise], theta[e.shrinkage] = math.Log(1e-2), math.Log(0.003)
	r2, left := linalg.New(n, n), sequence(e.count())
	for _, k := range left {
		if e.isSetting(k) {
			theta[k] = -theta[e.shrinkage] / 2
		}
	}
	for value, chosen := math.Inf(-1), 0; chosen < min(mostInputs, e.count()); chosen++ {
		values := make([]float64, len(left))
		for i, k := range left {
			values[i] = e.tryInput(r2, k, theta)
		}
		best := slices.Index(values, slices.Max(values))
		if best < 0 || !(values[best] > value+1) {
			break
		}
		k := left[best]
		e.addDistances(e.work, r2, k)
		r2.CopyFrom(e.work)
		value, theta[k], left = values[best], math.Log(trialScale), slices.Delete(left, best, best+1)
	}
	return theta
}

// addDistances sets dst to r2 plus the squared distances along feature k.
func (e *evidence) addDistances(dst, r2 linalg.Matrix, k int) {
	t := term{first: k, weights: []float64{1 / (trialScale * trialScale)}, limits: e.limits[k : k+1]}
	t.distances(dst, e.x.byPoint, e.x.byFeature)
	addScaled(dst, 1, r2)
}

// tryInput returns the log density of the outcomes with feature k added to the squared distances r2.
func (e *evidence) tryInput(r2 linalg.Matrix, k int, theta []float64) float64 {
	e.work.Reshape(r2.Rows, r2.Cols)
	e.addDistances(e.work, r2, k)
	blank(&e.factor, r2.Rows, r2.Cols)
	matern52.add(e.factor, linalg.Matrix{}, e.work)
	addDiagonal(e.factor, slices.Repeat([]float64{trialNoise}, r2.Rows), 0)
	if !linalg.Cholesky(e.factor, 0) {
		return math.Inf(-1)
	}
	o := outcomes{y: e.y, warp: e.warp}
	return logDensity(e.factor, o.solve(e.factor, &summary{}, e.layout, theta))
}
