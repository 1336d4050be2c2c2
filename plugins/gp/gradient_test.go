package gp

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
)

const step = 1e-5

func TestEvidenceGradient(t *testing.T) {
	data := mixedData(41, 0.05)
	checkEvidenceGradient(t, data)
	data.Columns = slices.Clone(data.Columns)
	data.Columns[0].Fidelity = true
	checkEvidenceGradient(t, data)
}

func checkEvidenceGradient(t *testing.T, data core.Data) {
	partlyKnown := make([]float64, len(data.Y))
	for i := range partlyKnown {
		partlyKnown[i] = 0.01 * float64(i%3-1)
	}
	for name, g := range variants() {
		for _, known := range [][]float64{nil, partlyKnown} {
			l := newLayout(data.Columns, g.Options, false)
			e := evidence{layout: l, outcomes: g.outcomes(l, data)}
			e.known, e.warp = known, g.warp(data)
			e.x.load(l.features, data.X)
			posterior := func(theta []float64) (float64, []float64) {
				gradient := make([]float64, len(theta))
				return e.logLikelihood(theta, gradient) + l.logPrior(theta, gradient), gradient
			}
			rng, theta := core.Seed(3).Rand(), make([]float64, len(l.priors))
			for k := range theta {
				theta[k] = rng.Float64() - 1
			}
			theta[l.noise] = -4
			_, gradient := posterior(theta)
			for k, got := range gradient {
				moved := slices.Clone(theta)
				moved[k] += step
				above, _ := posterior(moved)
				moved[k] -= 2 * step
				below, _ := posterior(moved)
				what := fmt.Sprintf("%s, known noise %t: derivative %d", name, known != nil, k)
				near(t, what, got, (above-below)/(2*step), 1e-6*(1+math.Abs(got)))
			}
		}
	}
}

func TestPredictionGradients(t *testing.T) {
	points, against := mixedPoints(100, 4), mixedPoints(3, 5)
	for name, g := range sparseToo(variants()) {
		m := fit(t, g, mixedData(30, 0.2)).Model
		checkGradients(t, name, m, core.Query{X: points, Against: against}, step)
		// A draw has ripples that are finer than the usual step.
		checkGradients(t, name+", drawn", m, core.Query{X: points, Draw: 1}, step/1000)
	}
}

// checkGradients compares the gradients for a query of mixedColumns with central differences.
func checkGradients(t *testing.T, name string, m core.Model, query core.Query, step float64) {
	t.Helper()
	points := query.X
	query.Gradients = true
	got := predict(t, m, query)
	for j, column := range mixedColumns {
		shifted := func(by float64) core.Prediction {
			query.X.Data, query.Gradients = slices.Clone(points.Data), false
			for i := range points.Len() {
				if column.Kind == core.Numeric && !points.IsInactive(i, j) {
					query.X.Row(i)[j] += by
				}
			}
			return predict(t, m, query)
		}
		above, below := shifted(step), shifted(-step)
		compare := func(what string, gradients, above, below []float64) {
			for i := range above {
				got := gradients[i*points.Dim+j]
				near(t, fmt.Sprintf("%s: derivative of %s %d by column %d", name, what, i, j), got, (above[i]-below[i])/(2*step), 1e-4*(1+math.Abs(got)))
			}
		}
		compare("mean", got.MeanGrad, above.Mean, below.Mean)
		compare("std", got.StdGrad, above.Std, below.Std)
		compare("covariance", got.CovGrad, above.Cov, below.Cov)
	}
}
