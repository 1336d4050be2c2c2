package bnn

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/internal/linalg"
)

// learner is a network with all that is believed of it.
type learner struct {
	net   network
	prior prior
	// noise is the variance of the rows for which it is not known.
	noise float64
	// noisy reports that noise is expected, even before the data show it.
	noisy bool
	// stride is the share of the last Gauss-Newton step that was taken.
	stride    float64
	posterior posterior
	// precisions holds 1 over the noise's deviation in each of the posterior's rows.
	precisions []float64
}

// features stores the Jacobian by the whitened weights.
func (l *learner) features(into *linalg.Matrix, x linalg.Matrix) {
	l.net.jacobian(into, x)
	linalg.MulElem(*into, *into, repeated(l.prior.deviations, x.Rows))
}

// linearise sets up the posterior of the network's tangent at its present weights.
func (l *learner) linearise(s sample) error {
	// Less noise than this share of a row's prior variance would be lost to rounding.
	const leastNoise = 1e-8
	l.features(&l.posterior.design, s.x)
	l.precisions = l.precisions[:0]
	for i := range s.z {
		row := l.posterior.design.Row(i)
		precision := 1 / math.Sqrt(s.variance(i, l.noise)+leastNoise*linalg.Dot(row, row))
		floats.Scale(precision, row)
		l.precisions = append(l.precisions, precision)
	}
	return l.posterior.update()
}

// targets returns a function that gives what the posterior's rows, at x, must explain for the tangent to give z.
func (l *learner) targets(x linalg.Matrix) func(z []float64) []float64 {
	outputs, explained, now := l.net.outputs(x), make([]float64, x.Rows), l.prior.whiten(l.net.weights)
	for i := range explained {
		explained[i] = linalg.Dot(l.posterior.design.Row(i), now)
	}
	return func(z []float64) []float64 {
		t := make([]float64, len(z))
		for i, f := range outputs {
			t[i] = (z[i]-f)*l.precisions[i] + explained[i]
		}
		return t
	}
}

// usualNoise is where the noise starts, as a share of the outcomes' variance.
const usualNoise = 0.03

// step improves the weights, and then the prior and the noise.
func (l *learner) step(s sample) {
	u, residuals := l.posterior.solve(l.targets(s.x)(s.z))
	l.descend(s, l.prior.weightsAt(u))
	determined, leverages := l.posterior.shares()
	l.prior.learn(l.net, u, determined)
	l.learnNoise(s, residuals, leverages)
}

// learnNoise takes MacKay's step for the noise: the squared residuals over the
// degrees of freedom that the fit leaves.
func (l *learner) learnNoise(s sample, residuals, leverages []float64) {
	misfit, freedom := 1e-12, 1e-12
	if l.noisy {
		misfit, freedom = usualNoise/l.noise, 1
	}
	for i, r := range residuals {
		if !s.isKnown(i) {
			misfit, freedom = misfit+r*r, freedom+max(1-leverages[i], 0)
		}
	}
	l.noise = min(max(l.noise*misfit/freedom, 1e-10), 1)
}

// descend moves the weights towards a goal, by the longest step that it finds to help.
func (l *learner) descend(s sample, goal []float64) {
	const shortest = 1.0 / 1024
	direction, least := floats.SubTo(goal, goal, l.net.weights), l.loss(s, l.net)
	next := l.net
	next.weights = make([]float64, len(goal))
	for l.stride = min(2*l.stride, 1); l.stride > shortest; l.stride /= 2 {
		floats.AddScaledTo(next.weights, l.net.weights, l.stride, direction)
		if l.loss(s, next) < least {
			l.net = next
			return
		}
	}
}

// loss is −2·log of the posterior density of a network, up to a constant.
func (l *learner) loss(s sample, net network) float64 {
	errors, u := net.outputs(s.x), l.prior.whiten(net.weights)
	floats.Sub(errors, s.z)
	floats.Mul(errors, l.precisions)
	return linalg.Dot(errors, errors) + linalg.Dot(u, u)
}
