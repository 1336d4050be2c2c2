package gp

import (
	"math"
	"testing"

	"github.com/bolab-project/bolab/core"
)

// mixedColumns has every kind of column.
var mixedColumns = []core.Column{{}, {}, {Kind: core.Choice, Levels: 3, Conditional: true}, {Conditional: true}}

func mixedPoints(n int, seed core.Seed) core.Points {
	rng, points := seed.Rand(), core.Points{Dim: len(mixedColumns)}
	for range n {
		for _, column := range mixedColumns {
			v, inactive := rng.Float64(), column.Conditional && rng.IntN(4) == 0
			if column.Kind == core.Choice {
				v = float64(rng.IntN(column.Levels))
			}
			if inactive {
				v = column.Placeholder()
			}
			points.Data, points.Inactive = append(points.Data, v), append(points.Inactive, inactive)
		}
	}
	return points
}

// mixedData returns n skewed outcomes, of which a smaller n gives the first.
func mixedData(n int, noise float64) core.Data {
	data, rng := core.Data{Columns: mixedColumns, X: mixedPoints(n, 1), Unit: 1}, core.Seed(2).Rand()
	for i := range n {
		data.Y = append(data.Y, skewed(data.X.Row(i))+noise*rng.NormFloat64())
	}
	return data
}

func skewed(x []float64) float64 { return math.Exp(math.Sin(5*x[0])+x[0]*x[3]) + 0.3*x[2] - 2 }

// variants returns a surrogate for each of the options' code paths.
func variants() map[string]*GP {
	all := map[string]*GP{}
	for name := range kernels {
		all[name] = New()
		all[name].Kernel = name
	}
	for _, mean := range []string{"learned", "trend", "guided"} {
		g := New()
		g.Kernel, g.Additive, g.LengthScales, g.Warp, g.Mean = "mixed", true, "pooled", "log", mean
		g.Rotation = true
		all["everything with the "+mean+" mean"] = g
	}
	all["few relevant inputs"] = New()
	all["few relevant inputs"].LengthScales = "sparse"
	return all
}

// recipe returns the options of the default method.
func recipe() Options { return variants()["everything with the trend mean"].Options }

// sparseToo adds surrogates that are sparse beyond 16 results.
func sparseToo(all map[string]*GP) map[string]*GP {
	all["sparse"], all["sparse with everything"] = &GP{Options: New().Options, MaxPoints: 16}, &GP{Options: recipe(), MaxPoints: 16}
	return all
}

func fit(t testing.TB, g core.Surrogate, data core.Data) core.Fit {
	t.Helper()
	f, err := g.Fit(t.Context(), data)
	if err == nil {
		err = f.Check(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func predict(t testing.TB, m core.Model, query core.Query) core.Prediction {
	t.Helper()
	p, err := m.Predict(t.Context(), query)
	if err == nil {
		err = p.Check(query)
	}
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %g", what, got, want, tolerance)
	}
}
