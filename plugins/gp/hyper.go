package gp

import (
	"math"
	"os"
	"strconv"

	"github.com/bolab-project/bolab/core"
)

// layout says what each entry of a vector of hyperparameters means. All are
// logarithms. The features' length scales come first.
type layout struct {
	features
	kernels []kernel
	// additive adds a sum of one kernel per feature to the kernels over them all.
	additive bool
	// pooled makes the length scales share a learned centre.
	pooled bool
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
}

// prior is a normal distribution of one hyperparameter, cut off at low and high.
type prior struct {
	centre, deviation float64
	low, high         float64
}

// leastNoise is the lower limit of g. It keeps R + g·I positive definite in floating point.
var leastNoise = tune("FLOOR", 1e-10)

func tune(name string, otherwise float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv("T_"+name), 64); err == nil {
		return v
	}
	return otherwise
}

var (
	tLen, tLenSD, tOwnSD = tune("LEN", 0.25), tune("LENSD", 1), tune("OWNSD", 0.6)
	tNoise, tNoiseSD     = tune("NOISE", 1e-6), tune("NOISESD", 5)
	tChoice              = tune("CHOICE", 2)
	tOff, tOffSD, tOffLo = tune("OFF", 1), tune("OFFSD", 2), tune("OFFLO", 0.01)
	tShare, tShareSD     = tune("SHARE", 0), tune("SHARESD", 3)
	tAdd, tAddSD         = tune("ADD", -1), tune("ADDSD", 3)
	tStretch, tStretchSD = tune("STRETCH", -0.7), tune("STRETCHSD", 0.7)
)

func newLayout(columns []core.Column, options Options) *layout {
	l := &layout{features: newFeatures(columns), kernels: kernels[options.Kernel], pooled: options.LengthScales == "pooled"}
	l.additive = options.Additive && l.count() > 1
	add := func(p prior) int {
		l.priors = append(l.priors, p)
		return len(l.priors) - 1
	}
	for k := range l.count() {
		// Distances between random points grow as √d, and so must length scales (Hvarfner et al., 2024).
		typical := tLen * math.Sqrt(float64(len(columns)))
		if !l.isNumeric(k) {
			typical *= tChoice // two choices are further apart than two random numbers
		}
		add(prior{math.Log(typical), tLenSD, math.Log(2e-3), math.Log(1e3)})
	}
	l.noise = add(prior{math.Log(tNoise), tNoiseSD, math.Log(leastNoise), math.Log(100)})
	l.variance = add(prior{0, 3, -20, 20})
	l.offset = add(prior{math.Log(tOff), tOffSD, math.Log(tOffLo), math.Log(1e3)})
	l.stretch = add(prior{tStretch, tStretchSD, -5, 5})
	l.shares = len(l.priors)
	for range l.kernels[1:] {
		add(prior{tShare, tShareSD, -20, 20})
	}
	if l.additive {
		add(prior{tAdd, tAddSD, -20, 20})
	}
	return l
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
	var c correlation
	for i, kernel := range l.kernels {
		c = append(c, term{kernel: kernel, share: shares[i], weights: weights, limits: l.limits})
	}
	if l.additive {
		share, stretch := shares[len(l.kernels)]/float64(l.count()), math.Exp(-2*theta[l.stretch])
		for k, weight := range weights {
			c = append(c, term{kernel: additiveKernel, share: share, first: k, weights: []float64{weight * stretch}, limits: l.limits[k : k+1]})
		}
	}
	return c
}

var additiveKernel = []kernel{matern52, rbf}[int(tune("ADDK", 0))]

// addTermGradient adds to gradient what comes through term i of a
// correlation, given the derivatives by the logarithms of its share and weights.
func (l *layout) addTermGradient(gradient, theta []float64, i int, t term, byShare float64, byWeights []float64) {
	for k, d := range byWeights {
		gradient[t.first+k] -= 2 * d
		if i >= len(l.kernels) {
			gradient[l.stretch] -= 2 * d
		}
	}
	for group, share := range l.groupShares(theta)[1:] {
		gradient[l.shares+group] -= byShare * share
		if group+1 == min(i, len(l.kernels)) {
			gradient[l.shares+group] += byShare
		}
	}
}

// logPrior returns the log density of theta, up to a constant, and adds its gradient to gradient.
func (l *layout) logPrior(theta, gradient []float64) (value float64) {
	shared := 0.0
	if l.pooled {
		// The most probable shift of all the length scales together.
		precision := 1 / (tLenSD * tLenSD)
		total := precision
		for k := range l.count() {
			shared += (theta[k] - l.priors[k].centre) / (tOwnSD * tOwnSD)
			total += 1 / (tOwnSD * tOwnSD)
		}
		shared /= total
		value -= precision * shared * shared / 2
	}
	for k, p := range l.priors {
		if l.pooled && k < l.count() {
			p.centre, p.deviation = p.centre+shared, tOwnSD
		}
		z := (theta[k] - p.centre) / p.deviation
		value -= z * z / 2
		gradient[k] -= z / p.deviation
	}
	return value
}
