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
	// known is nil, or holds each row's noise variance, negative where it is to be learned.
	known []float64
	// assumed counts the last rows, which must not affect the mean or the variance.
	assumed     int
	warp        warp
	pessimistic bool
}

// rowNoise returns what row i adds to the diagonal of R.
func (o *outcomes) rowNoise(i int, l *layout, theta []float64) float64 {
	if o.known == nil || o.known[i] < 0 {
		return math.Exp(theta[l.noise])
	}
	slope := o.warp.slope(o.y[i], theta[l.offset])
	return leastNoise + o.known[i]*slope*slope*math.Exp(-theta[l.variance])
}

// solution is the part of the posterior that depends on the outcomes.
type solution struct {
	mean, variance float64
	// alpha is (R + noise)⁻¹·(z − mean).
	alpha []float64
	// misfit is (z − mean)·alpha, over the measured rows.
	misfit float64
}

// solve conditions on the outcomes, given the Cholesky factor of R + noise.
func (o *outcomes) solve(factor linalg.Matrix, l *layout, theta []float64, pessimistic bool) solution {
	measured := len(o.y) - o.assumed
	z, ones := make([]float64, len(o.y)), slices.Repeat([]float64{1}, len(o.y))
	for i, y := range o.y {
		z[i] = o.warp.apply(y, theta[l.offset])
	}
	s := solution{alpha: z, mean: slices.Max(z[:measured])}
	linalg.SolveTVec(factor, z)
	linalg.SolveTVec(factor, ones)
	if !pessimistic {
		s.mean = linalg.Dot(ones[:measured], z[:measured]) / linalg.Dot(ones[:measured], ones[:measured])
	}
	linalg.Axpy(-s.mean, ones, z)
	s.misfit = linalg.Dot(z[:measured], z[:measured])
	linalg.SolveVec(factor, z)
	s.variance = s.misfit / float64(measured)
	if o.known != nil || !(s.variance > 1e-20) {
		s.variance = math.Exp(theta[l.variance])
	}
	return s
}

// subset returns the given rows of data, and their outcomes.
func subset(data core.Data, rows []int) core.Data {
	pick := func(values []float64) (picked []float64) {
		for _, i := range rows {
			if values != nil {
				picked = append(picked, values[i])
			}
		}
		return picked
	}
	measured := len(data.Y) - data.Assumed
	first, _ := slices.BinarySearch(rows, measured)
	data.X, data.Y, data.Noise, data.Assumed = data.X.Select(rows), pick(data.Y), pick(data.Noise), len(rows)-first
	return data
}
