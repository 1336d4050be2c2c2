package gp

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
)

func TestDrawsMatchTheBelief(t *testing.T) {
	data := mixedData(20, 0.2)
	data.Noisy = true
	points := mixedPoints(8, 4)
	points.Append(data.X.Slice(0, 2))
	all := sparseToo(variants())
	delete(all, "everything with the learned mean") // as slow as it is like the guided one
	for name, g := range all {
		checkDraws(t, name, fit(t, g, data).Model, points)
	}
}

// checkDraws compares the moments of many draws with the prediction, to within 4.5 standard errors.
func checkDraws(t *testing.T, name string, m core.Model, points core.Points) {
	t.Helper()
	const draws, errors = 600, 4.5
	want, values := predict(t, m, core.Query{X: points, Against: points}), make([][]float64, points.Len())
	for seed := range core.Seed(draws) {
		p := predict(t, m, core.Query{X: points, Draw: seed + 1})
		for i, v := range p.Mean {
			values[i] = append(values[i], v)
		}
		if slices.Max(p.Std) != 0 {
			t.Fatalf("%s: a draw has the deviations %v", name, p.Std)
		}
	}
	for i := range values {
		near(t, fmt.Sprintf("%s: mean %d", name, i), stat.Mean(values[i], nil), want.Mean[i], errors*want.Std[i]/math.Sqrt(draws))
		for j := range i + 1 {
			cov := want.Cov[i*len(values)+j]
			tolerance := errors * math.Hypot(want.Std[i]*want.Std[j], cov) / math.Sqrt(draws)
			near(t, fmt.Sprintf("%s: covariance %d, %d", name, i, j), stat.Covariance(values[i], values[j], nil), cov, tolerance)
		}
	}
}

// The variance can be right on average while nearly every draw has too little of it.
func TestTypicalDrawVariesBetweenCloseResults(t *testing.T) {
	data := core.Data{Columns: make([]core.Column, 1), X: core.Points{Dim: 1}, Unit: 1}
	for i := range 40 {
		x := float64(i) / 39
		data.X.Data, data.Y = append(data.X.Data, x), append(data.Y, math.Sin(6*x))
	}
	m, between := fit(t, New(), data).Model, core.Points{Dim: 1, Data: []float64{0.5}}
	want := predict(t, m, core.Query{X: between})
	var sizes []float64
	for seed := range core.Seed(400) {
		sizes = append(sizes, math.Abs(predict(t, m, core.Query{X: between, Draw: seed + 1}).Mean[0]-want.Mean[0])/want.Std[0])
	}
	slices.Sort(sizes)
	near(t, "the median distance from the mean, in deviations", sizes[len(sizes)/2], 0.674, 0.12)
}

func TestDrawDependsOnlyOnItsSeed(t *testing.T) {
	for name, g := range variants() {
		m, points := fit(t, g, mixedData(20, 0)).Model, mixedPoints(batch+5, 4)
		first := predict(t, m, core.Query{X: points, Draw: 7})
		other := predict(t, m, core.Query{X: points, Draw: 8})
		again := predict(t, m, core.Query{X: points.Slice(90, 100), Draw: 7, Gradients: true})
		if !reflect.DeepEqual(first.Mean[90:100], again.Mean) || first.Mean[0] == other.Mean[0] {
			t.Errorf("%s: a seed gives %v and then %v, and another %v", name, first.Mean[90:100], again.Mean, other.Mean[90:100])
		}
	}
}

// BenchmarkDraw times a new draw at as many points as a search screens.
func BenchmarkDraw(b *testing.B) {
	m, query := fit(b, variants()["everything with the guided mean"], mixedData(100, 0.1)).Model, core.Query{X: mixedPoints(256, 4)}
	for b.Loop() {
		query.Draw++
		predict(b, m, query)
	}
}
