package bnn

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/linalg"
)

// model is the tangent of a trained network: a point's features times a normal vector.
type model struct {
	learner
	encoding encoding
	// mean is that vector's, and the posterior has its covariance.
	mean []float64
	// The latest draw and the latest points to covary against are kept, as a search repeats them.
	drawSeed core.Seed
	drawn    []float64
	others   core.Points
	// against holds the others' features times the covariance.
	against linalg.Matrix
	// rows and covaried are scratch space.
	rows, covaried linalg.Matrix
}

// condition settles the posterior.
func (m *model) condition(s sample) error {
	if err := m.linearise(s); err != nil {
		return err
	}
	u, _ := m.posterior.solve(m.targets(s.x)(s.z))
	// The tangent is f + J·(w − present), and f is J times the present v and c, which thus cancel.
	m.mean = m.prior.weightsAt(u)
	hidden := m.net.inputs * m.net.units
	floats.Sub(m.mean[:hidden], m.net.weights[:hidden])
	floats.Div(m.mean, m.prior.deviations)
	return nil
}

// draw returns a vector from the posterior. It is the mean, plus the error that
// the regression makes on a vector and outcomes that are drawn from the prior.
func (m *model) draw(seed core.Seed) []float64 {
	if seed == m.drawSeed {
		return m.drawn
	}
	rng, u, t := seed.Rand(), make([]float64, len(m.mean)), make([]float64, m.posterior.design.Rows)
	for i := range u {
		u[i] = rng.NormFloat64()
	}
	for i := range t {
		t[i] = linalg.Dot(m.posterior.design.Row(i), u) + rng.NormFloat64()
	}
	estimate, _ := m.posterior.solve(t)
	floats.Sub(u, estimate)
	floats.Add(u, m.mean)
	m.drawSeed, m.drawn = seed, u
	return u
}

// Predict implements [core.Model].
func (m *model) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	const batch = 96 // keeps a batch's features in the cache
	if query.Against.Len() > 0 {
		m.covaryWith(query.Against)
	}
	var p core.Prediction
	for all, from := query.X, 0; from < all.Len(); from += batch {
		if err := ctx.Err(); err != nil {
			return core.Prediction{}, err
		}
		query.X = all.Slice(from, min(from+batch, all.Len()))
		m.predict(&p, query)
	}
	return p, nil
}

// covaryWith sets m.against for the given points.
func (m *model) covaryWith(points core.Points) {
	if slices.Equal(points.Data, m.others.Data) && slices.Equal(points.Inactive, m.others.Inactive) {
		return
	}
	m.others = core.Points{}
	m.others.Append(points)
	m.features(&m.rows, m.encoding.encode(points))
	m.posterior.covary(&m.against, m.rows)
}

// predict appends the answer to a query to p.
func (m *model) predict(p *core.Prediction, query core.Query) {
	x, mean := m.encoding.encode(query.X), m.mean
	m.features(&m.rows, x)
	if query.Draw == 0 {
		m.posterior.covary(&m.covaried, m.rows)
	} else {
		mean = m.draw(query.Draw)
		m.covaried.Reshape(m.rows.Rows, m.rows.Cols)
		m.covaried.Zero()
	}
	for i := range x.Rows {
		features, covaried := m.rows.Row(i), m.covaried.Row(i)
		std := math.Sqrt(max(linalg.Dot(features, covaried), 0))
		p.Mean, p.Std = append(p.Mean, linalg.Dot(features, mean)), append(p.Std, std)
		for a := range query.Against.Len() {
			p.Cov = append(p.Cov, linalg.Dot(features, m.against.Row(a)))
		}
		if !query.Gradients {
			continue
		}
		gradient := m.gradients(query.X.Slice(i, i+1))
		ofStd := gradient(covaried)
		floats.Scale(1/max(std, 1e-12), ofStd)
		p.MeanGrad, p.StdGrad = append(p.MeanGrad, gradient(mean)...), append(p.StdGrad, ofStd...)
		for a := range query.Against.Len() {
			p.CovGrad = append(p.CovGrad, gradient(m.against.Row(a))...)
		}
	}
}

// gradients returns a function that differentiates, by each column, the product of one point's features with a vector.
func (m *model) gradients(point core.Points) func(vector []float64) []float64 {
	byInputs, scaled := m.net.gradients(m.encoding.encode(point)), make([]float64, len(m.mean))
	return func(vector []float64) []float64 {
		slopes, gradient := byInputs(floats.MulTo(scaled, vector, m.prior.deviations)), make([]float64, point.Dim)
		for j, column := range m.encoding.columns {
			if column.Kind != core.Choice && !point.IsInactive(0, j) {
				gradient[j] = stretch * slopes[m.encoding.first[j]]
			}
		}
		return gradient
	}
}
