package acquisition

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
)

// waves is a model of one column, with standard normal εₖ:
//
//	f(x) = sin(5x + phase) + Σₖ εₖ·cos(3kx + k²)/4.
type waves struct{ phase float64 }

const waveCount = 9

func (w waves) mean(x float64) float64 { return math.Sin(5*x + w.phase) }

func basis(x float64) []float64 {
	b := make([]float64, waveCount)
	for k := range b {
		b[k] = math.Cos(float64(k)*x*3+float64(k*k)) / 4
	}
	return b
}

func (w waves) Predict(_ context.Context, q core.Query) (p core.Prediction, _ error) {
	for _, x := range q.X.Data {
		p.Mean, p.Std = append(p.Mean, w.mean(x)), append(p.Std, floats.Norm(basis(x), 2))
		for _, other := range q.Against.Data {
			p.Cov = append(p.Cov, floats.Dot(basis(x), basis(other)))
		}
	}
	return p, nil
}

func along(xs ...float64) core.Points { return core.Points{Dim: 1, Data: xs} }

// bent is a logarithmic warp, whose inverse is exp above -2.
func bent() core.Warp {
	w := core.Warp{To: floats.Span(make([]float64, 121), -2, 4)}
	for _, z := range w.To {
		w.From = append(w.From, math.Exp(z))
	}
	return w
}

// situationOf has four results, of which the last is far better than its prediction. Its second objective is warped.
func situationOf(objectives int, noise float64, pending ...float64) core.Situation {
	s := core.Situation{
		Columns: []core.Column{{}}, X: along(0.1, 0.6, 0.75, 1), Pending: along(pending...),
		Sample: along(floats.Span(make([]float64, 8), 0.03, 0.97)...),
	}
	for k := range objectives {
		model := waves{phase: 2 * float64(k)}
		o := core.Objective{Model: model, Traits: core.Traits{Provides: []core.Capability{core.Covariance}}, Noise: noise, Reference: 1.2}
		for i, x := range s.X.Data {
			o.Y = append(o.Y, model.mean(x)-0.4*float64(i/3))
		}
		if o.Best = slices.Min(o.Y); k == 1 {
			o.Warp = bent()
		}
		s.Objectives = append(s.Objectives, o)
	}
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// prepared returns a's plan, and the predictions that it needs at some points.
func prepared(t testing.TB, a core.Acquisition, s core.Situation, xs ...float64) (core.Plan, []core.Prediction) {
	plan := must(a.Prepare(t.Context(), s))
	return plan, must(predictAll(t.Context(), s, core.Query{X: along(xs...), Against: plan.Against}))
}

func score(t testing.TB, plan core.Plan, predictions []core.Prediction) core.Scores {
	t.Helper()
	scores := must(plan.Scorer.Score(t.Context(), predictions))
	if err := scores.Check(predictions, true); err != nil {
		t.Fatal(err)
	}
	return scores
}

// world is one draw of all the objectives' functions.
type world struct {
	s       core.Situation
	normals [][]float64
	bases   map[float64][]float64
	*rand.Rand
}

func (w world) at(x float64) []float64 {
	if w.bases[x] == nil {
		w.bases[x] = basis(x)
	}
	values := make([]float64, len(w.normals))
	for k, o := range w.s.Objectives {
		values[k] = o.Model.(waves).mean(x) + floats.Dot(w.normals[k], w.bases[x])
	}
	return values
}

func (w world) all(points core.Points) (values [][]float64) {
	for _, x := range points.Data {
		values = append(values, w.at(x))
	}
	return values
}

// simulate returns the mean of f over many worlds, and its standard error.
func simulate(s core.Situation, f func(world) float64) (mean, stdErr float64) {
	const draws = 20_000
	w := world{s: s, Rand: core.Seed(1).Rand(), bases: map[float64][]float64{}}
	w.normals = table(len(s.Objectives), waveCount, func(_, _ int) float64 { return 0 })
	var square float64
	for range draws {
		for _, row := range w.normals {
			for k := range row {
				row[k] = w.NormFloat64()
			}
		}
		v := f(w)
		mean, square = mean+v/draws, square+v*v/draws
	}
	return mean, math.Sqrt(max(square-mean*mean, 0) / draws)
}
