package gp

import (
	"math"

	"github.com/bolab-project/bolab/core"
)

// layout says what each entry of a vector of hyperparameters means. All are
// logarithms. The features' length scales come first.
type layout struct {
	features
	kernels []kernel
	// additive adds a sum of one kernel per feature to the kernels over them all.
	additive bool
	// trend is nil, or the one term of the trend's plane.
	trend []term
	// pooled makes the length scales share a learned centre.
	pooled bool
	// shrunk makes most length scales very long.
	shrunk bool
	// axes has the rotated columns, without coefficients.
	axes   rotation
	priors []prior

	// noise is log g.
	noise int
	// variance is log s², which has a closed form unless some noise is known or the outcomes are all equal.
	variance int
	// offset is that of the warp.
	offset int
	// shares is the first of the weights of the kernels after the first, relative to that one.
	shares int
	// stretch is the ratio of the additive kernels' length scales to the others'.
	stretch int
	// shrinkage is log τ of the sparse prior, and is there only with that.
	shrinkage int
	// early is the log of the further noise at the lowest fidelity, and is there only with a fidelity.
	early int
	// mixes is the first of the rotation's coefficients, which alone are not logarithms.
	mixes int
}

// maxAdditive is the most features that get a kernel each. With more, those cost much and gain nothing.
const maxAdditive = 16

// newLayout lays out the hyperparameters with their priors.
func newLayout(columns []core.Column, options Options, noisy bool) *layout {
	l := &layout{features: newFeatures(columns), kernels: kernels[options.Kernel], pooled: options.LengthScales == "pooled"}
	l.additive = options.Additive && l.count() > 1 && l.count() <= maxAdditive
	if options.Mean == "trend" {
		l.trend = l.plane()
	}
	if options.Rotation {
		l.axes = newRotation(l.features)
	}
	l.rotated = l.axes.columns != nil

	add := func(p prior) int {
		l.priors = append(l.priors, p)
		return len(l.priors) - 1
	}
	for k := range l.count() {
		add(lengthScalePrior(l.features, k))
	}
	l.noise, l.variance, l.offset, l.stretch = add(noisePrior(noisy)), add(variancePrior), add(offsetPrior), add(stretchPrior)
	if l.shrunk = options.LengthScales == "sparse"; l.shrunk {
		l.shrinkage = add(shrinkagePrior)
	}
	if len(l.fidelities) > 0 {
		l.early = add(earlyNoisePrior)
	}
	l.mixes = len(l.priors)
	l.axes.pairs(func(_, _, _ int) { add(mixPrior(len(l.axes.columns))) })
	l.shares = len(l.priors)
	for range l.kernels[1:] {
		add(sharePrior)
	}
	if l.additive {
		add(additivePrior(columns))
	}
	return l
}

// prepare makes in the complete inputs of some points.
func (l *layout) prepare(in *inputs, points core.Points, theta []float64) {
	in.load(l.features, points)
	l.mix(in, theta)
}

// mix completes inputs under the given hyperparameters.
func (l *layout) mix(in *inputs, theta []float64) {
	if l.rotated {
		l.rotation(theta).mix(in)
	}
}

func (l *layout) rotation(theta []float64) rotation {
	return rotation{columns: l.axes.columns, b: theta[l.mixes:l.shares]}
}

// groupShares returns the share of each kernel, and last of the additive ones together.
func (l *layout) groupShares(theta []float64) []float64 {
	shares, total := []float64{1}, 1.0
	for _, logShare := range theta[l.shares:] {
		shares = append(shares, math.Exp(logShare))
		total += math.Exp(logShare)
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}

// correlation returns R under the given hyperparameters.
func (l *layout) correlation(theta []float64) correlation {
	weights, shares := make([]float64, l.count()), l.groupShares(theta)
	for k := range weights {
		weights[k] = math.Exp(-2 * theta[k])
	}
	c := correlation{{first: l.width() - l.count(), weights: weights, limits: l.limits}}
	for i, kernel := range l.kernels {
		c[0].kernels = append(c[0].kernels, kernel.times(shares[i]))
	}
	if l.additive {
		single, stretch := []kernel{matern52.times(shares[len(l.kernels)] / float64(l.count()))}, math.Exp(-2*theta[l.stretch])
		for k, weight := range weights {
			c = append(c, term{kernels: single, first: k, weights: []float64{weight * stretch}, limits: l.limits[k : k+1]})
		}
	}
	return append(c, l.trend...)
}
