package bnn

import (
	"math"

	"github.com/bolab-project/bolab/core"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func numeric(dim int) []core.Column { return make([]core.Column, dim) }

// waves has a deviation of about 1, and depends on the first two columns alone.
func waves(x []float64) float64 { return math.Sin(5*x[0]) + math.Cos(4*x[0]*x[1]) }

// randomData measures f at uniform points, in which a third of the conditional values are inactive.
func randomData(columns []core.Column, n int, f func([]float64) float64) core.Data {
	rng, data := core.Seed(n).Rand(), core.Data{Columns: columns, X: core.Points{Dim: len(columns)}, Unit: 1, Seed: 1}
	for i := range n {
		for _, column := range columns {
			v, inactive := rng.Float64(), column.Conditional && rng.IntN(3) == 0
			switch {
			case inactive:
				v = column.Placeholder()
			case column.Kind == core.Choice:
				v = float64(rng.IntN(column.Levels))
			}
			data.X.Data, data.X.Inactive = append(data.X.Data, v), append(data.X.Inactive, inactive)
		}
		data.Y = append(data.Y, f(data.X.Row(i)))
	}
	return data
}

var mixed = []core.Column{{}, {Conditional: true}, {Kind: core.Choice, Levels: 3, Conditional: true}}
