package gp

import (
	"errors"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// model is the posterior.
type model struct {
	*layout
	theta       []float64
	correlation correlation
	x           inputs
	// diagonal holds the noise of each row.
	diagonal []float64
	// factor is the Cholesky factor of R + noise: a view of storage, which leaves it room to grow.
	factor, storage linalg.Matrix
	solution

	// The rest is storage and caches for Predict.
	spare   inputs
	query   queried
	against anchored
	draw    draw
	scratch linalg.Matrix
}

// condition makes m the posterior of the given data. It keeps as much of the
// last factor as still applies, which gives the same bits as starting again.
func (m *model) condition(l *layout, theta []float64, points core.Points, o outcomes) error {
	diagonal := make([]float64, len(o.y))
	for i := range diagonal {
		diagonal[i] = o.rowNoise(i, l, theta)
	}
	m.spare.load(l.features, points)
	l.mix(&m.spare, theta)
	m.x, m.spare = m.spare, m.x
	kept := 0
	if slices.Equal(theta, m.theta) && slices.Equal(l.limits, m.limits) {
		for kept < min(len(diagonal), len(m.diagonal)) && diagonal[kept] == m.diagonal[kept] &&
			slices.Equal(m.x.byPoint.Row(kept), m.spare.byPoint.Row(kept)) {
			kept++
		}
	}
	m.layout, m.theta, m.correlation, m.diagonal = l, theta, l.correlation(theta), diagonal
	m.against.points, m.draw = core.Points{}, draw{}
	for jitter := 100 * leastNoise; !m.factorise(kept); jitter *= 100 {
		if jitter > 1 {
			m.diagonal = nil
			return errors.New("the covariance matrix is not positive definite")
		}
		kept = 0
		for i := range m.diagonal {
			m.diagonal[i] += jitter
		}
	}
	m.solution = o.solve(m.factor, l, theta)
	return nil
}

// factorise extends the factor of the first kept rows to all of them.
func (m *model) factorise(kept int) bool {
	n := m.x.count()
	if n > m.storage.Rows {
		size := n + min(n/4, 64) + 16
		larger := linalg.New(size, size)
		if kept > 0 {
			larger.View(0, 0, kept, kept).CopyFrom(m.storage.View(0, 0, kept, kept))
		}
		m.storage = larger
	}
	m.factor = m.storage.View(0, 0, n, n)
	const width = 64
	for j := kept; j < n; j += width {
		end := min(j+width, n)
		a, bT := m.x.byPoint.View(0, 0, end, m.width()), m.x.byFeature.View(0, j, m.width(), end-j)
		m.correlation.evaluate(m.factor.View(0, j, end, end-j), nil, a, bT, &m.scratch)
	}
	for i := kept; i < n; i++ {
		m.factor.Row(i)[i] += m.diagonal[i]
	}
	return linalg.Cholesky(m.factor, kept)
}

// typicalNoise returns the noise variance of a median measurement.
func (m *model) typicalNoise(o outcomes) float64 {
	sorted := slices.Sorted(slices.Values(m.diagonal[:len(o.y)-o.assumed]))
	return m.solution.variance * sorted[len(sorted)/2]
}
