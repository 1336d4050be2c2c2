package bnn

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
)

// The cases have fewer and more rows than weights.
func TestPosteriorMatchesNumpy(t *testing.T) {
	var cases []struct {
		Units                                                               int
		Noise                                                               float64
		Weights, Centre, Deviations, X, Y, Known, At, Mean, Cov, Determined []float64
	}
	if err := json.Unmarshal(must(os.ReadFile("testdata/reference.json")), &cases); err != nil || len(cases) != 2 {
		t.Fatal(len(cases), err)
	}
	for _, c := range cases {
		data := core.Data{Columns: numeric(2), X: core.Points{Dim: 2, Data: c.X}, Y: c.Y, Noise: c.Known}
		m := BNN{Units: c.Units}.newModel(data)
		m.net.weights, m.prior.centre, m.prior.deviations, m.noise = c.Weights, c.Centre, c.Deviations, c.Noise
		if err := m.condition(newSample(data, byUse(data), m.encoding)); err != nil {
			t.Fatal(err)
		}
		at := core.Points{Dim: 2, Data: c.At}
		p := must(m.Predict(t.Context(), core.Query{X: at, Against: at}))
		determined, _ := m.posterior.shares()
		got := slices.Concat(p.Mean, p.Cov, determined, []float64{p.Std[0] * p.Std[0]})
		if want := slices.Concat(c.Mean, c.Cov, c.Determined, c.Cov[:1]); !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("with %d rows, got\n%v, want\n%v", len(c.Y), got, want)
		}
	}
}

// forBothShapes runs a test on a posterior with fewer rows than weights, and on one with more.
func forBothShapes(t *testing.T, test func(t *testing.T, model core.Model)) {
	for name, n := range map[string]int{"wide": 25, "tall": 150} {
		t.Run(name, func(t *testing.T) {
			test(t, must(BNN{Units: 8, Steps: 12}.Fit(t.Context(), randomData(mixed, n, waves))).Model)
		})
	}
}

func TestGradientsMatchDifferences(t *testing.T) {
	forBothShapes(t, func(t *testing.T, model core.Model) {
		const step = 1e-5
		points := randomData(mixed, 8, waves).X
		for _, query := range []core.Query{{Against: points.Slice(7, 8)}, {Draw: 5}} {
			query.X, query.Gradients = points, true
			p := must(model.Predict(t.Context(), query))
			for j := range 2 {
				moved := func(by float64) []float64 {
					query.X = core.Points{}
					query.X.Append(points)
					for i := range points.Len() {
						query.X.Row(i)[j] += by
					}
					p := must(model.Predict(t.Context(), query))
					return slices.Concat(p.Mean, p.Std, p.Cov)
				}
				above, below, slopes := moved(step), moved(-step), slices.Concat(p.MeanGrad, p.StdGrad, p.CovGrad)
				for k := range above {
					if got, want := slopes[k*points.Dim+j], (above[k]-below[k])/(2*step); math.Abs(got-want) > 1e-4*(1+math.Abs(want)) {
						t.Errorf("draw %d: value %d has the slope %v along column %d, want %v", query.Draw, k, got, j, want)
					}
				}
			}
		}
	})
}

func TestDrawsHaveTheMeanAndCovariance(t *testing.T) {
	forBothShapes(t, func(t *testing.T, model core.Model) {
		const draws, m = 2000, 4
		at := randomData(mixed, m, waves).X
		want := must(model.Predict(t.Context(), core.Query{X: at, Against: at}))
		var values [m][]float64
		for seed := range core.Seed(draws) {
			for i, v := range must(model.Predict(t.Context(), core.Query{X: at, Draw: seed + 1})).Mean {
				values[i] = append(values[i], v)
			}
		}
		for i := range m {
			if got := stat.Mean(values[i], nil); math.Abs(got-want.Mean[i]) > 0.1*want.Std[i] {
				t.Errorf("at point %d the draws average %v, want %v ± %v", i, got, want.Mean[i], want.Std[i])
			}
			for j := range m {
				if got := stat.Covariance(values[i], values[j], nil); math.Abs(got-want.Cov[i*m+j]) > 0.12*want.Std[i]*want.Std[j] {
					t.Errorf("points %d and %d covary by %v, want %v", i, j, got, want.Cov[i*m+j])
				}
			}
		}
	})
}
