package gp

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// model is the posterior.
type model struct {
	*layout
	theta       []float64
	correlation correlation
	x           inputs
	// summary is that of a sparse model, whose first rows are its inducing points.
	summary summary
	// diagonal holds the noise of each row, to which the summary adds its own.
	diagonal []float64
	// factor is the Cholesky factor of R + noise: a view of storage, which leaves it room to grow.
	factor, storage linalg.Matrix
	solution

	// The rest is storage and caches for Predict.
	ones    []float64 // for each row
	spare   inputs
	query   queried
	against anchored
	draw    draw
	scratch linalg.Matrix
}

// summarise makes the given points, which are the first of the outcomes and may be none, the summarised ones.
func (m *model) summarise(l *layout, theta []float64, points core.Points, o outcomes, key summaryKey) (err error) {
	same := m.summary.rows() == 0
	if m.layout == nil || !slices.Equal(l.columns, m.columns) || points.Len() == 0 {
		m.summary = summary{}
	}
	if points.Len() > 0 {
		same, err = m.summary.update(l, theta, points, o.noises(0, points.Len(), l, theta), key)
	}
	if !same {
		m.diagonal = nil
	}
	return err
}

// condition makes m the posterior of the given data, whose first rows are the
// summarised ones. It keeps as much of the last factor as still applies, which
// gives the same bits as starting again.
func (m *model) condition(l *layout, theta []float64, points core.Points, o outcomes) error {
	diagonal := o.noises(m.summary.rows(), len(o.y), l, theta)
	if s := &m.summary; s.rows() > 0 {
		exact := points.Slice(s.rows(), points.Len())
		points, diagonal = s.inducing.Slice(0, s.inducing.Len()), slices.Concat(s.blur, diagonal)
		points.Append(exact)
	}
	l.prepare(&m.spare, points, theta)
	m.x, m.spare = m.spare, m.x
	kept := 0
	if slices.Equal(theta, m.theta) && slices.Equal(l.limits, m.limits) && len(l.trend) == len(m.trend) {
		for kept < min(len(diagonal), len(m.diagonal)) && diagonal[kept] == m.diagonal[kept] &&
			slices.Equal(m.x.byPoint.Row(kept), m.spare.byPoint.Row(kept)) {
			kept++
		}
	}
	m.layout, m.theta, m.correlation, m.diagonal = l, theta, l.correlation(theta), diagonal
	m.against.points, m.draw, m.ones = core.Points{}, draw{}, ones(m.x.count())
	if kept < m.summary.inducing.Len() {
		kept = 0
	}
	err := withJitter(m.diagonal, func() bool {
		done := kept
		kept = 0
		return m.factorise(done)
	})
	if err != nil {
		m.diagonal = nil
		return err
	}
	m.solution = o.solve(m.factor, &m.summary, l, theta)
	return nil
}

// withJitter raises the diagonal that factorise adds to its matrix until that succeeds.
func withJitter(diagonal []float64, factorise func() bool) error {
	for jitter := 100 * leastNoise; !factorise(); jitter *= 100 {
		if jitter > 1 {
			return errors.New("the covariance matrix is not positive definite")
		}
		floats.AddConst(jitter, diagonal)
	}
	return nil
}

// addDiagonal adds to a's diagonal from the given row on.
func addDiagonal(a linalg.Matrix, diagonal []float64, from int) {
	for i := from; i < len(diagonal); i++ {
		a.Row(i)[i] += diagonal[i]
	}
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
	if root := m.summary.root; kept == 0 {
		linalg.AddGram(m.factor.View(0, 0, root.Cols, root.Cols), root)
	}
	addDiagonal(m.factor, m.diagonal, kept)
	return linalg.Cholesky(m.factor, kept)
}

// typicalNoise returns the noise variance of a median measurement or, where that depends on the fidelity, of the fullest.
func (m *model) typicalNoise(o outcomes) float64 {
	sorted := slices.Concat(m.summary.noise, m.diagonal[m.summary.inducing.Len():len(m.diagonal)-o.assumed])
	slices.Sort(sorted)
	if o.shortfalls != nil && o.known == nil {
		return m.solution.variance * sorted[0]
	}
	return m.solution.variance * sorted[len(sorted)/2]
}
