package bnn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab/internal/linalg"
)

// prior is a normal distribution for each weight, with one variance per block.
type prior struct {
	centre, deviations []float64
	// usual holds each block's deviation before anything is learned.
	usual []float64
}

// newPrior returns a prior that is centred on a random network whose output is 0.
// Centred on 0, it would switch off the units that the data do not need, and
// with them the doubt between the points.
func newPrior(net network, columns int, rng *rand.Rand) prior {
	// These put a unit's bump inside the box, and make it about as wide.
	const inner, bias = 2, 1.4
	const outer, constant = 3, 1
	size := (net.inputs+1)*net.units + 1
	p := prior{centre: make([]float64, size), deviations: make([]float64, size)}
	p.usual = slices.Repeat([]float64{inner / math.Sqrt(float64(columns))}, net.inputs-1)
	p.usual = append(p.usual, bias, outer/math.Sqrt(float64(net.units)), constant)
	for i := range size {
		p.deviations[i] = p.usual[i/net.units]
		if i < net.inputs*net.units {
			p.centre[i] = p.deviations[i] * rng.NormFloat64()
		}
	}
	return p
}

// whiten returns how many deviations each weight lies from the centre.
func (p prior) whiten(weights []float64) []float64 {
	u := make([]float64, len(weights))
	for i, w := range weights {
		u[i] = (w - p.centre[i]) / p.deviations[i]
	}
	return u
}

// weightsAt undoes whiten.
func (p prior) weightsAt(u []float64) []float64 {
	weights := make([]float64, len(u))
	for i, v := range u {
		weights[i] = p.centre[i] + v*p.deviations[i]
	}
	return weights
}

// learn takes MacKay's step towards the variances with the most evidence: a
// block's sum of squares over the number of its weights that the data
// determine. u is the whitened posterior mean, and determined each weight's share.
func (p prior) learn(net network, u, determined []float64) {
	squares, counts := make([]float64, len(p.usual)), make([]float64, len(p.usual))
	for k, usual := range p.usual {
		scale := p.deviations[k*net.units] / usual
		squares[k] = scale * scale * linalg.Dot(net.block(u, k), net.block(u, k))
		counts[k] = total(net.block(determined, k))
	}
	// A block counts one more weight of the common size, and that one more of the usual size.
	common := (total(squares) + 1) / (total(counts) + 1)
	for k, usual := range p.usual {
		deviation := usual * math.Sqrt(min(max((squares[k]+common)/(counts[k]+1), 1e-4), 1e4))
		for j := range net.block(p.deviations, k) {
			p.deviations[k*net.units+j] = deviation
		}
	}
}

// total adds in a fixed order, which floats.Sum does not.
func total(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum
}
