package conformance

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/bolab-project/bolab/core"
)

// reference is the surrogate with which acquisitions are checked: a Gaussian
// process that learns no hyperparameter and provides all that a surrogate can.
type reference struct{}

const (
	referenceScale = 0.3
	referenceNoise = 1e-3
)

func (reference) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Covariance, core.KnownNoise, core.Draws}}
}

func (reference) Fit(_ context.Context, data core.Data) (core.Fit, error) {
	n, m := data.X.Len(), &referenceModel{data: data}
	gram := mat.NewSymDense(n, nil)
	for i := range n {
		k, _ := m.kernel(data.X, i, data.X)
		if k[i] += referenceNoise; data.Noise != nil {
			k[i] += max(data.Noise[i], 0)
		}
		for j, v := range k {
			gram.SetSym(i, j, v)
		}
	}
	if !m.factor.Factorize(gram) {
		return core.Fit{}, errors.New("the reference model's kernel is not positive definite")
	}
	m.weights = m.solve(data.Y)
	return core.Fit{Model: m, Noise: referenceNoise}, nil
}

type referenceModel struct {
	data    core.Data
	factor  mat.Cholesky
	weights []float64
}

// kernel returns the prior covariance of point i of x with each of others, and its derivatives by column.
func (m *referenceModel) kernel(x core.Points, i int, others core.Points) (k []float64, slopes [][]float64) {
	k, slopes = make([]float64, others.Len()), make([][]float64, x.Dim)
	for r := range k {
		var square float64
		for j, c := range m.data.Columns {
			gap := (x.Row(i)[j] - others.Row(r)[j]) / referenceScale
			if c.Kind == core.Choice && gap != 0 {
				gap = 1
			}
			square += gap * gap
			if c.Kind == core.Choice || x.IsInactive(i, j) {
				gap = 0
			}
			slopes[j] = append(slopes[j], -gap/referenceScale)
		}
		k[r] = math.Exp(-square / 2)
	}
	for _, slope := range slopes {
		floats.Mul(slope, k)
	}
	return k, slopes
}

func (m *referenceModel) solve(b []float64) []float64 {
	var x mat.VecDense
	_ = m.factor.SolveVecTo(&x, mat.NewVecDense(len(b), b)) // the noise bounds the condition number
	return x.RawVector().Data
}

func (m *referenceModel) Predict(_ context.Context, q core.Query) (core.Prediction, error) {
	against := make([][]float64, q.Against.Len())
	for a := range against {
		k, _ := m.kernel(q.Against, a, m.data.X)
		against[a] = m.solve(k)
	}
	var p core.Prediction
	for i := range q.X.Len() {
		k, slopes := m.kernel(q.X, i, m.data.X)
		prior, priorSlopes := m.kernel(q.X, i, q.Against)
		solved := m.solve(k)
		std := math.Sqrt(1 - floats.Dot(k, solved))
		p.Mean, p.Std = append(p.Mean, floats.Dot(k, m.weights)), append(p.Std, std)
		for a := range against {
			p.Cov = append(p.Cov, prior[a]-floats.Dot(k, against[a]))
		}
		if !q.Gradients {
			continue
		}
		for _, slope := range slopes {
			p.MeanGrad, p.StdGrad = append(p.MeanGrad, floats.Dot(slope, m.weights)), append(p.StdGrad, -floats.Dot(slope, solved)/std)
		}
		for a := range against {
			for j, slope := range slopes {
				p.CovGrad = append(p.CovGrad, priorSlopes[j][a]-floats.Dot(slope, against[a]))
			}
		}
	}
	if q.Draw != 0 {
		// A function that is right at each point, if not jointly.
		z := q.Draw.Rand().NormFloat64()
		floats.AddScaled(p.Mean, z, p.Std)
		floats.AddScaled(p.MeanGrad, z, p.StdGrad)
		clear(p.Std)
		clear(p.StdGrad)
	}
	return p, nil
}

// bound is the acquisition with which surrogates are checked: a confidence bound.
type bound struct{}

func (bound) Traits() core.Traits { return core.Traits{Provides: []core.Capability{core.Gradients}} }

func (bound) Prepare(context.Context, core.Situation) (core.Plan, error) {
	return core.Plan{Scorer: core.Formula(func(mean, std float64) (score, dMean, dStd float64) { return 2*std - mean, -1, 2 })}, nil
}
