package gp

import (
	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// anchored is the work on the points of Query.Against, which a search sends again and again.
type anchored struct {
	points core.Points
	x      inputs
	// halfSolved is U⁻ᵀ·R(data, points).
	halfSolved linalg.Matrix
	// The covariance with each point is an expansion in the data plus one in the
	// points. These are their coefficients, which only gradients need.
	ofData, ofPoints linalg.Matrix
	// prior and slopes are R and its slopes between these points and the queried ones.
	prior     linalg.Matrix
	slopes    []linalg.Matrix
	explained linalg.Matrix
}

func (m *model) anchor(points core.Points) {
	a := &m.against
	if samePoints(a.points, points) {
		return
	}
	a.points = points
	m.prepare(&a.x, points, m.theta)
	a.halfSolved.Reshape(m.x.count(), points.Len())
	m.correlation.evaluate(a.halfSolved, nil, m.x.byPoint, a.x.byFeature, &m.scratch)
	linalg.SolveT(m.factor, a.halfSolved)
	a.ofData.Rows = 0
}

// expandAnchors sets the anchored coefficients.
func (m *model) expandAnchors() {
	a, solved, variance := &m.against, &m.scratch, m.solution.variance
	n, against := m.x.count(), a.points.Len()
	solved.Reshape(n, against)
	solved.CopyFrom(a.halfSolved)
	linalg.Solve(m.factor, *solved)
	a.ofData.Reshape(against, n)
	transpose(a.ofData, *solved)
	blank(&a.ofPoints, against, against)
	for i := range against {
		floats.Scale(-variance, a.ofData.Row(i))
		a.ofPoints.Set(i, i, variance)
	}
}

// covariance fills p.Cov, and p.CovGrad unless it is nil. The query's cross must be half solved.
func (m *model) covariance(p core.Prediction) {
	a, q, variance := &m.against, &m.query, m.solution.variance
	against, count, d := a.points.Len(), q.points.Len(), q.points.Dim
	a.prior.Reshape(against, count)
	m.correlation.evaluate(a.prior, m.slopeStorage(&a.slopes, p.CovGrad != nil), a.x.byPoint, q.x.byFeature, &m.scratch)
	a.explained.Reshape(against, count)
	a.explained.Zero()
	linalg.MulAddT(a.explained, a.halfSolved, q.cross)
	for i := range against {
		for j := range count {
			p.Cov[j*against+i] = variance * (a.prior.At(i, j) - a.explained.At(i, j))
		}
	}
	if p.CovGrad == nil {
		return
	}
	if a.ofData.Rows == 0 {
		m.expandAnchors()
	}
	const most = 16 // functions at a time, to bound the storage
	for i := 0; i < against; i += most {
		functions := min(most, against-i)
		m.addGradients(p.CovGrad[i*d:], against*d, m.ofData(a.ofData.View(i, 0, functions, m.x.count())))
		m.addGradients(p.CovGrad[i*d:], against*d, expansion{coefficients: a.ofPoints.View(i, 0, functions, against), centres: &a.x, slopes: a.slopes})
	}
}
