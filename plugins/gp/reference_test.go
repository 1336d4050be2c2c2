package gp

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/bolab-project/bolab/core"
)

func TestAgainstScikitLearn(t *testing.T) {
	const tolerance = 1e-8
	var ref struct {
		X, Y, Noise, Queries, Scales []float64
		Variance                     float64
		Levels                       int
		Kernels                      map[string]struct {
			Mean, Cov     []float64
			LogLikelihood float64
		}
	}
	text, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(text, &ref)
	}
	if err != nil || len(ref.Kernels) != 4 {
		t.Fatalf("read %d kernels: %v", len(ref.Kernels), err)
	}
	columns := []core.Column{{}, {}, {}, {Kind: core.Choice, Levels: ref.Levels}}
	x, queries := core.Points{Dim: 4, Data: ref.X}, core.Points{Dim: 4, Data: ref.Queries}
	for i := range ref.Noise {
		ref.Noise[i] -= leastNoise * ref.Variance // which the model adds
	}
	for name, want := range ref.Kernels {
		l := newLayout(columns, Options{Kernel: name}, false)
		theta := make([]float64, len(l.priors))
		for k, scale := range ref.Scales {
			theta[k] = math.Log(scale)
		}
		theta[l.variance] = math.Log(ref.Variance)
		o := outcomes{y: ref.Y, known: ref.Noise, exact: true}

		e := evidence{layout: l, outcomes: o}
		e.x.load(l.features, x)
		near(t, name+" log likelihood", e.logLikelihood(theta, make([]float64, len(theta))), want.LogLikelihood, tolerance)

		var m model
		if err := m.condition(l, theta, x, o); err != nil {
			t.Fatal(err)
		}
		got := predict(t, &m, core.Query{X: queries, Against: queries})
		for i, mean := range want.Mean {
			near(t, name+" mean", got.Mean[i], mean, tolerance)
			near(t, name+" variance", got.Std[i]*got.Std[i], want.Cov[i*queries.Len()+i], tolerance)
		}
		for i, cov := range want.Cov {
			near(t, name+" covariance", got.Cov[i], cov, tolerance)
		}
	}
}
