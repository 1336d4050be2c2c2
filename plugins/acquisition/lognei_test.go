package acquisition

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
)

// waves is a model of one column: f(x) = sin 5x + Σₖ εₖ·cos(3kx + k²)/4, with standard normal εₖ.
type waves struct{}

const waveCount = 9

func (waves) at(x float64, normals []float64) float64 {
	f := math.Sin(5 * x)
	for k, e := range normals {
		f += e * math.Cos(float64(k)*x*3+float64(k*k)) / 4
	}
	return f
}

func (w waves) covariance(a, b float64) (sum float64) {
	for k := range waveCount {
		unit := make([]float64, waveCount)
		unit[k] = 1
		sum += (w.at(a, unit) - w.at(a, nil)) * (w.at(b, unit) - w.at(b, nil))
	}
	return sum
}

func (w waves) Predict(_ context.Context, q core.Query) (p core.Prediction, _ error) {
	for _, x := range q.X.Data {
		p.Mean, p.Std = append(p.Mean, w.at(x, nil)), append(p.Std, math.Sqrt(w.covariance(x, x)))
		for _, other := range q.Against.Data {
			p.Cov = append(p.Cov, w.covariance(x, other))
		}
	}
	return p, nil
}

func wavesSituation() core.Situation {
	return core.Situation{
		Columns: []core.Column{{}}, X: core.Points{Dim: 1, Data: []float64{0.1, 0.6, 0.75, 1}},
		Objectives: []core.Objective{{Model: waves{}, Y: []float64{0.5, 0.1, -0.6, -1}, Best: -1, Noise: 0.1}},
	}
}

// prepared returns a scorer of a, and the predictions that it needs at some new points.
func prepared(t *testing.T, a core.Acquisition, xs ...float64) (func(core.Prediction) core.Scores, core.Prediction) {
	t.Helper()
	plan, err := a.Prepare(t.Context(), wavesSituation())
	if err != nil {
		t.Fatal(err)
	}
	p, _ := waves{}.Predict(t.Context(), core.Query{X: core.Points{Dim: 1, Data: xs}, Against: plan.Against})
	return func(p core.Prediction) core.Scores {
		scores, err := plan.Scorer.Score(t.Context(), []core.Prediction{p})
		if err != nil {
			t.Fatal(err)
		}
		return scores
	}, p
}

func TestLogNEIAgainstItsDefinition(t *testing.T) {
	const draws = 200_000
	xs := []float64{0.45, 0.7, 0.87}
	score, p := prepared(t, LogNEI{Samples: 4096, Points: 8}, xs...)
	rng, normals, want := core.Seed(1).Rand(), make([]float64, waveCount), make([]float64, len(xs))
	measured := wavesSituation().X.Data
	for range draws {
		for k := range normals {
			normals[k] = rng.NormFloat64()
		}
		best := math.Inf(1)
		for _, x := range measured {
			best = min(best, waves{}.at(x, normals))
		}
		for j, x := range xs {
			want[j] += max(0, best-waves{}.at(x, normals)) / draws
		}
	}
	for j, got := range score(p).Value {
		if math.Abs(math.Exp(got)-want[j]) > 0.02*want[j]+2e-4 {
			t.Errorf("at %v the improvement is %v, want %v", xs[j], math.Exp(got), want[j])
		}
	}
}

func TestLogNEIPartials(t *testing.T) {
	const h = 1e-7
	score, p := prepared(t, LogNEI{Samples: 32, Points: 8}, 0.85)
	d := score(p).Partials[0]
	got := slices.Concat(d.Mean, d.Std, d.Cov)
	for i := range got {
		shifted := func(by float64) float64 {
			all := slices.Concat(p.Mean, p.Std, p.Cov)
			all[i] += by
			return score(core.Prediction{Mean: all[:1], Std: all[1:2], Cov: all[2:]}).Value[0]
		}
		if want := (shifted(h) - shifted(-h)) / (2 * h); math.Abs(got[i]-want) > 1e-6*(1+math.Abs(want)) {
			t.Errorf("derivative %d is %v, want %v", i, got[i], want)
		}
	}
}
