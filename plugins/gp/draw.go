package gp

import (
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// draw is one function from the posterior: a function f from the prior, moved
// onto the data by Matheron's rule (Wilson et al., 2020), which gives
//
//	mean + f(x) + R(x, data)·(R + noise)⁻¹·(z − mean − f(data) − ε)
//
// where ε is a draw of the noise.
type draw struct {
	seed core.Seed
	// prior holds f, kernel by kernel.
	prior []waves
	// alpha is what multiplies R(x, data).
	alpha []float64
}

// drawn returns the draw with the given seed. A search asks for the same one again and again.
func (m *model) drawn(seed core.Seed) *draw {
	d := &m.draw
	if d.seed == seed {
		return d
	}
	*d = draw{seed: seed, alpha: make([]float64, m.x.count())}
	for _, term := range m.correlation {
		for _, kernel := range term.kernels {
			d.prior = append(d.prior, newWaves(term, kernel, m.features, m.solution.variance, seed.For("waves", len(d.prior)).Rand()))
		}
	}
	rng := seed.For("noise", 0).Rand()
	for i, noise := range m.diagonal {
		d.alpha[i] = math.Sqrt(m.solution.variance*noise) * rng.NormFloat64()
	}
	root := m.summary.root
	for i := range root.Rows {
		linalg.Axpy(math.Sqrt(m.solution.variance)*rng.NormFloat64(), root.Row(i), d.alpha[:root.Cols])
	}
	for from := 0; from < len(d.alpha); from += batch {
		to := min(from+batch, len(d.alpha))
		d.addPrior(d.alpha[from:to], linalg.Matrix{}, m.x.byFeature.View(0, from, m.width(), to-from), &m.scratch)
	}
	linalg.SolveTVec(m.factor, d.alpha)
	linalg.SolveVec(m.factor, d.alpha)
	for i, alpha := range m.alpha {
		d.alpha[i] = alpha - d.alpha[i]
	}
	return d
}

// addPrior is [waves.add] for all the kernels.
func (d *draw) addPrior(values []float64, derivatives, xT linalg.Matrix, scratch *linalg.Matrix) {
	for t := range d.prior {
		d.prior[t].add(values, derivatives, xT, scratch)
	}
}

// drawBatch fills p.Mean, and p.MeanGrad unless it is nil, with a draw at the queried points.
func (m *model) drawBatch(d *draw, p core.Prediction) {
	q := &m.query
	m.addMean(p.Mean, d.alpha)
	if p.MeanGrad == nil {
		d.addPrior(p.Mean, linalg.Matrix{}, q.x.byFeature, &m.scratch)
		return
	}
	m.addGradients(p.MeanGrad, q.points.Dim, m.ofData(rowVector(d.alpha)))
	q.derivatives.Zero()
	d.addPrior(p.Mean, q.derivatives, q.x.byFeature, &m.scratch)
	m.addByColumn(p.MeanGrad, q.points.Dim)
}
