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
		m.addBowl(answer)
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
		p.Std[j] = math.Sqrt(m.solution.variance * max(m.priorVariance()-explained, leastVariance))
	}
	if p.Cov != nil {
		m.covariance(p)
	}
	if p.MeanGrad == nil {
		return
	}
	m.addGradients(p.MeanGrad, points.Dim, m.ofData(rowVector(m.alpha)))
	linalg.Solve(m.factor, q.cross)
	m.addGradients(p.StdGrad, points.Dim, expansion{rowVector(m.ones), &m.x, q.slopes, q.cross})
	for i := range p.StdGrad {
		p.StdGrad[i] *= -m.solution.variance / p.Std[i/points.Dim]
	}
}

// ofData returns the expansion with the given coefficients for the rows of the data.
func (m *model) ofData(coefficients linalg.Matrix) expansion {
	return expansion{coefficients: coefficients, centres: &m.x, slopes: m.query.slopes}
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
