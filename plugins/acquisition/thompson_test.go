package acquisition

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/gp"
)

func TestThompsonPicksAPointAsOftenAsItIsTheBest(t *testing.T) {
	data := core.Data{Columns: []core.Column{{}}, X: along(0.1, 0.35, 0.6, 0.9), Y: []float64{1, -0.6, 0.9, -0.4}, Unit: 1}
	model, points := must(gp.New().Fit(t.Context(), data)).Model, along(0, 0.25, 0.3, 0.45, 0.8, 1)
	n := points.Len()

	const simulations, picks = 200_000, 3000
	belief := must(model.Predict(t.Context(), core.Query{X: points, Against: points}))
	joint, ok := distmv.NewNormal(belief.Mean, mat.NewSymDense(n, belief.Cov), core.Seed(1).Rand())
	if !ok {
		t.Fatal("the covariance is not positive definite")
	}
	want, got := make([]float64, n), make([]float64, n)
	for range simulations {
		want[floats.MinIdx(joint.Rand(nil))] += 1.0 / simulations
	}
	for seed := range core.Seed(picks) {
		plan := must(Thompson{}.Prepare(t.Context(), core.Situation{Seed: seed}))
		drawn := must(model.Predict(t.Context(), core.Query{X: points, Draw: plan.Draw}))
		got[floats.MaxIdx(score(t, plan, []core.Prediction{drawn}).Value)] += 1.0 / picks
	}
	for i, p := range want {
		if math.Abs(got[i]-p) > 4*math.Sqrt(p*(1-p)/picks) || p > 0.5 {
			t.Fatalf("the points are picked with frequencies %.3f, and are the best with chances %.3f", got, want)
		}
	}
}
