package randomforest

import (
	"math/rand/v2"
	"testing"

	"github.com/bolab-project/bolab/core"
)

var surrogates = map[string]core.Surrogate{"randomforest": NewForest(), "cart": NewCART()}

func forBoth(t *testing.T, test func(t *testing.T, s core.Surrogate)) {
	for name, s := range surrogates {
		t.Run(name, func(t *testing.T) { test(t, s) })
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// randomPoints returns uniform points, with a fifth of the conditional values inactive.
func randomPoints(columns []core.Column, n int, rng *rand.Rand) core.Points {
	points := core.Points{Dim: len(columns)}
	for range n {
		for _, column := range columns {
			v, inactive := rng.Float64(), column.Conditional && rng.IntN(5) == 0
			switch {
			case inactive:
				v = column.Placeholder()
			case column.Kind == core.Choice:
				v = float64(rng.IntN(column.Levels))
			}
			points.Data, points.Inactive = append(points.Data, v), append(points.Inactive, inactive)
		}
	}
	return points
}

func dataOf(columns []core.Column, x core.Points, f func(x []float64) float64) core.Data {
	data := core.Data{Columns: columns, X: x, Unit: 1, Seed: 1}
	for i := range x.Len() {
		data.Y = append(data.Y, f(x.Row(i)))
	}
	return data
}

func randomData(columns []core.Column, n int, f func(x []float64) float64) core.Data {
	return dataOf(columns, randomPoints(columns, n, core.Seed(n).Rand()), f)
}

func numeric(dim int) []core.Column { return make([]core.Column, dim) }

func line(x ...float64) core.Points { return core.Points{Dim: 1, Data: x} }

func bowl(x []float64) (sum float64) {
	for _, v := range x {
		sum += 5 * (v - 0.3) * (v - 0.3)
	}
	return sum
}

// fitAndPredict checks both answers against the contract.
func fitAndPredict(t *testing.T, s core.Surrogate, data core.Data, at core.Points) (core.Fit, core.Prediction) {
	t.Helper()
	fit := must(s.Fit(t.Context(), data))
	p := must(fit.Model.Predict(t.Context(), core.Query{X: at}))
	for _, err := range []error{fit.Check(data), p.Check(core.Query{X: at})} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return fit, p
}
