package gp

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// queried is the work on one batch of points, with a column for each.
type queried struct {
	points core.Points
	x      inputs
	// cross starts as R between the data and the points, and is then solved in place.
	cross linalg.Matrix
	// slopes holds each term's slope between the data and the points.
	slopes                     []linalg.Matrix
	product, sums, derivatives linalg.Matrix
}

// batch is a number of points whose matrices stay in the cache.
const batch = 96

// Predict implements [core.Model].
func (m *model) Predict(_ context.Context, query core.Query) (core.Prediction, error) {
	n, d, against := query.X.Len(), query.X.Dim, query.Against.Len()
	p := core.Prediction{Mean: make([]float64, n), Std: make([]float64, n)}
	if query.Gradients {
		p.MeanGrad, p.StdGrad = make([]float64, n*d), make([]float64, n*d)
	}
	if against > 0 {
		m.anchor(query.Against)
		p.Cov = make([]float64, n*against)
		if query.Gradients {
			p.CovGrad = make([]float64, n*against*d)
		}
	}
	for from := 0; from < n; from += batch {
		to := min(from+batch, n)
		part := func(values []float64) []float64 { return values[from*len(values)/n : to*len(values)/n] }
		answer := core.Prediction{
			Mean: part(p.Mean), Std: part(p.Std), Cov: part(p.Cov),
			MeanGrad: part(p.MeanGrad), StdGrad: part(p.StdGrad), CovGrad: part(p.CovGrad),
		}
		m.load(query.X.Slice(from, to), query.Gradients)
		if query.Draw != 0 {
			m.drawBatch(m.drawn(query.Draw), answer)
		} else {
			m.predictBatch(answer)
		}
	}
	return p, nil
}

// load makes points the queried ones.
func (m *model) load(points core.Points, gradients bool) {
	q := &m.query
	q.points = points
	m.prepare(&q.x, points, m.theta)
	q.cross.Reshape(m.x.count(), points.Len())
	m.correlation.evaluate(q.cross, m.slopeStorage(&q.slopes, gradients), m.x.byPoint, q.x.byFeature, &m.scratch)
}

// addMean adds mean + R(x, data)·alpha at each queried point x to dst.
func (m *model) addMean(dst, alpha []float64) {
	linalg.MulAdd(rowVector(dst), rowVector(alpha), m.query.cross)
	floats.AddConst(m.mean, dst)
}

// predictBatch fills those of p's arrays that are not nil.
func (m *model) predictBatch(p core.Prediction) {
	q, points := &m.query, m.query.points
	m.addMean(p.Mean, m.alpha)
	linalg.SolveT(m.factor, q.cross)
	linalg.ColumnSquares(p.Std, q.cross)
	const leastVariance = 1e-16
	for j, explained := range p.Std {
		p.Std[j] = math.Sqrt(m.solution.variance * max(1-explained, leastVariance))
	}
	if p.Cov != nil {
		m.covariance(p)
	}
	if p.MeanGrad == nil {
		return
	}
	m.addGradient(p.MeanGrad, points.Dim, m.x.byPoint, q.slopes, m.alpha, linalg.Matrix{})
	linalg.Solve(m.factor, q.cross)
	m.addGradient(p.StdGrad, points.Dim, m.x.byPoint, q.slopes, nil, q.cross)
	for i := range p.StdGrad {
		p.StdGrad[i] *= -m.solution.variance / p.Std[i/points.Dim]
	}
}

// slopeStorage returns a matrix per term from storage, or nil if no slopes are wanted.
func (m *model) slopeStorage(storage *[]linalg.Matrix, wanted bool) []linalg.Matrix {
	if !wanted {
		return nil
	}
	if len(*storage) != len(m.correlation) {
		*storage = make([]linalg.Matrix, len(m.correlation))
	}
	return *storage
}

// addGradient adds to dst[j·stride:] the gradient of Σᵢ cᵢⱼ·R(centreᵢ, pointⱼ)
// at each queried point j. The coefficients are perCentre[i] if that is not nil,
// and otherwise perPair[i][j].
func (m *model) addGradient(dst []float64, stride int, centres linalg.Matrix, slopes []linalg.Matrix, perCentre []float64, perPair linalg.Matrix) {
	q := &m.query
	count := q.points.Len()
	// Each row of moments is a centre's coefficient times its features and 1.
	moments := &m.scratch
	moments.Reshape(centres.Rows, centres.Cols+1)
	for i := range centres.Rows {
		row, c := moments.Row(i), 1.0
		if perCentre != nil {
			c = perCentre[i]
		}
		for k, v := range centres.Row(i) {
			row[k] = c * v
		}
		row[centres.Cols] = c
	}
	q.derivatives.Reshape(centres.Cols, count)
	q.derivatives.Zero()
	for t, term := range m.correlation {
		slope, size := slopes[t], len(term.weights)
		if perCentre == nil {
			q.product.Reshape(slope.Rows, count)
			linalg.MulElem(q.product, slope, perPair)
			slope = q.product
		}
		q.sums.Reshape(size+1, count)
		q.sums.Zero()
		linalg.MulAddT(q.sums.View(0, 0, size, count), moments.View(0, term.first, centres.Rows, size), slope)
		linalg.MulAddT(q.sums.View(size, 0, 1, count), moments.View(0, centres.Cols, centres.Rows, 1), slope)
		for r, weight := range term.weights {
			derivatives, at, weighted := q.derivatives.Row(term.first+r), q.x.byFeature.Row(term.first+r), q.sums.Row(r)
			for j, total := range q.sums.Row(size) {
				derivatives[j] += 2 * term.share * weight * (at[j]*total - weighted[j])
			}
		}
	}
	m.addByColumn(dst, stride)
}

// addByColumn turns the query's derivatives by the features into those by the
// columns, and adds each point j's to dst[j·stride:].
func (m *model) addByColumn(dst []float64, stride int) {
	q := &m.query
	if m.rotated {
		m.rotation(m.theta).unmix(q.derivatives)
	}
	for _, k := range m.fidelities {
		for j := range q.points.Len() {
			q.derivatives.Row(k)[j] *= progressSlope(q.points.Row(j)[k])
		}
	}
	for k := range m.columns {
		for j, derivative := range q.derivatives.Row(k) {
			if m.isNumeric(k) && !q.points.IsInactive(j, k) {
				dst[j*stride+k] += derivative
			}
		}
	}
}

// anchored is the work on the points of Query.Against, which a search sends again and again.
type anchored struct {
	points core.Points
	x      inputs
	// halfSolved is U⁻ᵀ·R(data, points), and solved is U⁻¹ times that.
	halfSolved, solved linalg.Matrix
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
	a.solved.Reshape(m.x.count(), points.Len())
	a.solved.CopyFrom(a.halfSolved)
	linalg.Solve(m.factor, a.solved)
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
	coefficients, own := make([]float64, m.x.count()), make([]linalg.Matrix, len(a.slopes))
	for i := range against {
		for r := range coefficients {
			coefficients[r] = -variance * a.solved.At(r, i)
		}
		for t, slope := range a.slopes {
			own[t] = slope.View(i, 0, 1, count)
		}
		m.addGradient(p.CovGrad[i*d:], against*d, m.x.byPoint, q.slopes, coefficients, linalg.Matrix{})
		m.addGradient(p.CovGrad[i*d:], against*d, a.x.byPoint.View(i, 0, 1, m.width()), own, []float64{variance}, linalg.Matrix{})
	}
}
