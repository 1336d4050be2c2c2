package gp

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
)

// curveData has learning curves of two settings: mostly at low fidelities, as successive halving leaves them.
func curveData(n int) core.Data {
	data, rng := core.Data{Columns: []core.Column{{}, {}, {Fidelity: true}}, X: core.Points{Dim: 3}, Unit: 1}, core.Seed(1).Rand()
	for range n {
		x := []float64{rng.Float64(), rng.Float64(), min(math.Floor(rng.ExpFloat64()), 4) / 4}
		data.X.Data, data.Y = append(data.X.Data, x...), append(data.Y, curve(x))
	}
	return data
}

func curve(x []float64) float64 {
	epochs := math.Pow(81, x[2])
	return math.Sin(4*x[0]) + x[0]*x[1] + (1+x[1])*math.Pow(epochs, -0.7)
}

func TestPredictsTheEndOfLearningCurves(t *testing.T) {
	ends := curveData(200).X.Slice(100, 200)
	for i := range ends.Len() {
		ends.Row(i)[2] = 1
	}
	missed := func(data core.Data) (squares float64) {
		for i, mean := range predict(t, fit(t, New(), data).Model, core.Query{X: ends}).Mean {
			squares += (mean - curve(ends.Row(i))) * (mean - curve(ends.Row(i)))
		}
		return math.Sqrt(squares / float64(ends.Len()))
	}
	unmarked := curveData(30)
	unmarked.Columns = make([]core.Column, 3)
	if with, without := missed(curveData(30)), missed(unmarked); with > without/2 {
		t.Errorf("the error is %v with the column marked as a fidelity, and %v without", with, without)
	}
}

func TestNoiseAtLowFidelitySparesTheHighest(t *testing.T) {
	data, rng := curveData(150), core.Seed(2).Rand()
	ends := core.Points{}
	for i := range data.Y {
		if i%10 == 0 {
			data.X.Row(i)[2] = 1
			ends.Append(data.X.Slice(i, i+1))
		}
		data.Y[i] = curve(data.X.Row(i)) + 0.3*rng.NormFloat64()*(1-progress(data.X.Row(i)[2]))
	}
	fitted := fit(t, New(), data)
	for i, mean := range predict(t, fitted.Model, core.Query{X: ends}).Mean {
		if want := curve(ends.Row(i)); math.Abs(mean-want) > 0.01 || fitted.Noise > 1e-3 {
			t.Errorf("an exact result of %v is predicted as %v, with a noise variance of %v", want, mean, fitted.Noise)
		}
	}
}

func TestFidelityLeavesOtherPriorsAlone(t *testing.T) {
	options := recipe()
	without, with := newLayout(mixedColumns, options, false), newLayout(append(slices.Clone(mixedColumns), core.Column{Fidelity: true}), options, false)
	k := len(mixedColumns)
	if got := slices.Concat(with.priors[:k], with.priors[k+1:with.early], with.priors[with.early+1:]); !slices.Equal(got, without.priors) {
		t.Errorf("the priors are %v with a fidelity, and %v without", got, without.priors)
	}
	theta := slices.Repeat([]float64{3}, len(with.priors))
	got, want := make([]float64, len(theta)), make([]float64, len(theta)-2)
	with.logPrior(theta, got)
	without.logPrior(theta[2:], want)
	if got = slices.Concat(got[:k], got[k+1:with.early], got[with.early+1:]); !slices.Equal(got, want) {
		t.Errorf("the prior's gradient is %v with a fidelity, and %v without", got, want)
	}
}

func TestFidelityGradients(t *testing.T) {
	data := mixedData(30, 0.2)
	data.Columns = slices.Clone(data.Columns)
	data.Columns[0].Fidelity = true
	for name, g := range variants() {
		checkGradients(t, name, fit(t, g, data).Model, core.Query{X: mixedPoints(10, 4), Against: mixedPoints(2, 5)}, step)
	}
}
