package gp

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// outcomes is the measured side of the data.
type outcomes struct {
	y []float64
	// known is nil, or holds each row's noise variance, negative where it is unknown.
	known []float64
	// exact reports that the known noise is all there is. Otherwise a learned noise is added, since a
	// standard error is often that of the instrument alone, or comes from too few replicates.
	exact bool
	// shortfalls is nil, or holds the share of a learning curve that each row lacks.
	shortfalls []float64
	// radii is nil, or holds each row's squared distance from the middle, for a trend.
	radii []float64
	// assumed counts the last rows, which must not affect the mean or the variance.
	assumed int
	warp    warp
	// guidance moves the mean away from its most likely value.
	guidance guidance
}

// guidance sets what a search should expect far from the data. In a box it
// expects worse than the worst, or it would tour the corners, of which there
// are very many. Among choices or listed settings it expects better than the
// mean, or it would never return to a value that had one poor result.
type guidance struct {
	// wary and hopeful weigh the two, from 0 to 1.
	wary, hopeful float64
}

func newGuidance(data core.Data) guidance {
	discrete := choiceShare(data.Columns)
	if data.Listed {
		discrete = 1
	}
	return guidance{wary: 1 - discrete, hopeful: discrete * discrete}
}

// shift returns what to add to the most likely mean.
func (g guidance) shift(mean, worst, deviation float64) float64 {
	return g.wary*(worst+deviation-mean) - g.hopeful*2*deviation
}

// assumedNoise is the share of its noise variance that an assumed row keeps.
// With all of it, a batch would pile up on one noisy point.
const assumedNoise = 0.01

// noises returns what each of a range of rows adds to the diagonal of R.
func (o *outcomes) noises(from, to int, l *layout, theta []float64) []float64 {
	noises, w := make([]float64, to-from), o.warp.at(theta[l.offset])
	for i := from; i < to; i++ {
		plain, early, known := o.noiseParts(i, l, theta, &w)
		noise := plain + early + known
		if i >= len(o.y)-o.assumed {
			noise *= assumedNoise
		}
		noises[i-from] = leastNoise + noise
	}
	return noises
}

// noiseParts returns the noise of row i: what is learned for all rows, what it has for want of fidelity, and what is known.
func (o *outcomes) noiseParts(i int, l *layout, theta []float64, w *warp) (plain, early, known float64) {
	if o.known != nil && o.known[i] >= 0 {
		deviation := math.Sqrt(o.known[i]) * min(w.slope(o.y[i]), math.MaxFloat64)
		known = min(deviation*deviation*math.Exp(-theta[l.variance]), 1e100)
	}
	if o.exact {
		return 0, 0, known
	}
	if o.shortfalls != nil {
		early = math.Exp(theta[l.early]) * o.shortfalls[i] * o.shortfalls[i]
	}
	return math.Exp(theta[l.noise]), early, known
}

// solution is the part of the posterior that depends on the outcomes.
type solution struct {
	mean, variance float64
	// curvature is that of a trend's bowl.
	curvature float64
	// alpha is (R + noise)⁻¹·(z − mean).
	alpha []float64
	// misfit is the measured rows' squared Mahalanobis distance from the most likely mean.
	misfit float64
}

// solve conditions on the outcomes, given the Cholesky factor of R + noise.
func (o *outcomes) solve(factor linalg.Matrix, summary *summary, l *layout, theta []float64) solution {
	measured := len(o.y) - o.assumed
	z, w := make([]float64, len(o.y)), o.warp.at(theta[l.offset])
	for i, y := range o.y {
		z[i] = w.apply(y)
	}
	worst := slices.Max(z[:measured])
	// A summary puts its residuals, which are independent already, before the entries of the factor's rows.
	z, ones := summary.compress(z)
	s, end := solution{alpha: z[summary.rows():]}, len(z)-o.assumed
	linalg.SolveTVec(factor, s.alpha)
	linalg.SolveTVec(factor, ones[summary.rows():])
	s.curvature, s.misfit = o.takeOffBowl(factor, l, z, ones)
	s.mean = linalg.Dot(ones[:end], z[:end]) / linalg.Dot(ones[:end], ones[:end])
	linalg.Axpy(-s.mean, ones, z)
	s.misfit += linalg.Dot(z[:end], z[:end])
	s.variance = s.misfit / float64(measured)
	if o.known != nil || !(s.variance > 1e-20) {
		s.variance = math.Exp(theta[l.variance])
	}
	shift := o.guidance.shift(s.mean, worst, math.Sqrt(s.variance))
	s.mean += shift
	linalg.Axpy(-shift, ones, z)
	linalg.SolveVec(factor, s.alpha)
	return s
}
