package gp

import (
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// A trend is a mean with a slope for each numeric input, and one curvature around the middle of the box.
//
// The slopes' prior is wide, and is not learned: a few results readily suggest that an input has no effect, and
// a search that believes them never varies it again. Their uncertainty sends the search to the bounds, where the
// best settings of real tasks often lie. If the corners turn out bad, the curvature soon says so of them all.
//
// The plane is written as an RBF kernel with a very long length scale, so that covariances, gradients and draws
// need nothing new. The curvature takes its most probable value, as the constant mean does.
const (
	// These are the prior variances, over the box, of the plane and the bowl, as multiples of the rest of the model's.
	planeVariance, bowlVariance = 1.5, 0.08
	// planeLength is the length scale, in deviations of a random point from the middle of the box.
	planeLength = 10
	// trendRows is the most results for which there is a trend. By then the kernels have found it.
	trendRows = 320

	// These are the variances of u and of (u − ½)², for a uniform u. The first is also the mean of the second.
	uniformVariance, squareVariance = 1.0 / 12, 1.0 / 180
)

// sloped returns the columns that have a slope.
func (f features) sloped() []int {
	return slices.DeleteFunc(sequence(len(f.columns)), func(k int) bool { return !f.isNumeric(k) || f.isFidelity(k) })
}

// plane returns the term of the slopes, or none if there are none.
func (f features) plane() []term {
	if len(f.sloped()) == 0 {
		return nil
	}
	weights := make([]float64, f.count())
	for _, k := range f.sloped() {
		weights[k] = 1 / (uniformVariance * float64(len(f.columns)-len(f.fidelities)) * planeLength * planeLength)
	}
	return []term{{kernels: []kernel{rbf.times(planeVariance * planeLength * planeLength)}, weights: weights, limits: f.limits}}
}

// local returns c without the plane: the part that has hyperparameters, and whose shares add up to 1.
func (l *layout) local(c correlation) correlation { return c[:len(c)-len(l.trend)] }

// priorVariance returns the value of R between a point and itself.
func (l *layout) priorVariance() float64 {
	if l.trend == nil {
		return 1
	}
	return 1 + l.trend[0].kernels[0].share()
}

// squaredRadii returns each point's squared distance from the middle of the box, or nil without a trend.
func (l *layout) squaredRadii(points core.Points) []float64 {
	if l.trend == nil {
		return nil
	}
	squares := make([]float64, points.Len())
	for _, k := range l.sloped() {
		for i := range squares {
			if u := points.Row(i)[k] - 0.5; points.IsInactive(i, k) {
				squares[i] += uniformVariance
			} else {
				squares[i] += float64(u * u)
			}
		}
	}
	return squares
}

// takeOffBowl subtracts the most probable bowl from z, and returns its curvature and the misfit of that to its prior.
// Both z and ones are whitened by the factor, and their first entries are the measured ones.
func (o *outcomes) takeOffBowl(factor linalg.Matrix, l *layout, z, ones []float64) (curvature, misfit float64) {
	if o.radii == nil {
		return 0, 0
	}
	bowl, measured := slices.Clone(o.radii), len(z)-o.assumed
	linalg.SolveTVec(factor, bowl)
	centred := slices.Clone(bowl[:measured])
	linalg.Axpy(-linalg.Dot(centred, ones[:measured])/linalg.Dot(ones[:measured], ones[:measured]), ones[:measured], centred)
	precision := squareVariance * float64(len(l.sloped())) / bowlVariance
	curvature = linalg.Dot(centred, z[:measured]) / (linalg.Dot(centred, centred) + precision)
	linalg.Axpy(-curvature, bowl, z)
	return curvature, curvature * curvature * precision
}

// addBowl adds the bowl at the queried points to a prediction's mean, and to its gradient if it has one.
func (m *model) addBowl(p core.Prediction) {
	if m.trend == nil {
		return
	}
	points := m.query.points
	linalg.Axpy(m.curvature, m.squaredRadii(points), p.Mean)
	for _, k := range m.sloped() {
		for i := range len(p.MeanGrad) / points.Dim {
			if !points.IsInactive(i, k) {
				p.MeanGrad[i*points.Dim+k] += float64(2 * m.curvature * (points.Row(i)[k] - 0.5))
			}
		}
	}
}
