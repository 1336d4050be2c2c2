package bnn

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk/sdktest"
)

func TestConformance(t *testing.T) { sdktest.Check(t, Components()[0], nil) }

// errorOn returns the root-mean-square error of a fit's median on other data.
func errorOn(t *testing.T, fit core.Fit, heldOut core.Data) float64 {
	t.Helper()
	p := must(fit.Model.Predict(t.Context(), core.Query{X: heldOut.X}))
	for i, z := range p.Mean {
		p.Mean[i] = fit.Warp.Undo(z)
	}
	return floats.Distance(p.Mean, heldOut.Y, 2) / math.Sqrt(float64(len(p.Mean)))
}

func TestTrainingBeatsTheRandomNetwork(t *testing.T) {
	ridge := func(x []float64) float64 { return math.Sin(2 * (x[0] - x[1] + x[2] - x[3])) }
	data, heldOut := randomData(numeric(4), 80, ridge), randomData(numeric(4), 200, ridge)
	m := New().newModel(data)
	m.noise = 1e-4
	if err := m.condition(newSample(data, byUse(data), m.encoding)); err != nil {
		t.Fatal(err)
	}
	if before, after := errorOn(t, core.Fit{Model: m}, heldOut), errorOn(t, must(New().Fit(t.Context(), data)), heldOut); after > before/2 {
		t.Errorf("the error is %v untrained and %v trained", before, after)
	}
}

func TestThousandsOfNoisyRows(t *testing.T) {
	const deviation = 0.3
	rng := core.Seed(1).Rand()
	data := randomData(numeric(2), 3000, func(x []float64) float64 { return waves(x) + deviation*rng.NormFloat64() })
	fit := must(BNN{Units: 32, Steps: 12}.Fit(t.Context(), data))
	noise, miss := math.Sqrt(fit.Noise), errorOn(t, fit, randomData(numeric(2), 200, waves))
	if math.Abs(noise/deviation-1) > 0.05 || miss > deviation/7 || fit.Note != "" {
		t.Errorf("under noise of %v it finds %v, errs by %v, and notes %q", deviation, noise, miss, fit.Note)
	}
}

func TestLeavingRowsOutIsNoted(t *testing.T) {
	data := randomData(numeric(2), 70_000, waves)
	const want = "the neural network used 65027 of 70000 results: the best, and a random sample of the others"
	if got := must(BNN{Units: 32, Steps: 1}.Fit(t.Context(), data)).Note; got != want {
		t.Errorf("the note is %q, want %q", got, want)
	}
}

func TestKnownNoiseIsReported(t *testing.T) {
	data := randomData(numeric(2), 20, waves)
	data.Noise = slices.Repeat([]float64{0.25}, 20)
	if got := must(BNN{Units: 8, Steps: 4}.Fit(t.Context(), data)).Noise; math.Abs(got-0.25) > 1e-12 {
		t.Errorf("the noise is %v, want 0.25", got)
	}
}

func TestLevelsAndInactiveValuesAreToldApart(t *testing.T) {
	for _, column := range []core.Column{mixed[1], mixed[2], {Kind: core.Choice, Levels: 40, Conditional: true}} {
		data := randomData([]core.Column{column}, 150, func(x []float64) float64 { return math.Cos(3 * x[0]) })
		for i, inactive := range data.X.Inactive {
			if inactive {
				data.Y[i] = -1
			}
		}
		if miss := errorOn(t, must(New().Fit(t.Context(), data)), data); miss > 0.01 {
			t.Errorf("%+v: it misses its own data by %v", column, miss)
		}
	}
}

func TestAssumedRowsOnlyCondition(t *testing.T) {
	data, at := randomData(numeric(2), 12, waves), core.Query{X: randomData(numeric(2), 3, waves).X}
	fit := must(New().Fit(t.Context(), data))
	before := must(fit.Model.Predict(t.Context(), at))
	data.X.Append(at.X.Slice(0, 1))
	data.Y, data.Assumed = append(data.Y, fit.Warp.Undo(before.Mean[0])), 1
	refit := must(New().Fit(t.Context(), data))
	after := must(refit.Model.Predict(t.Context(), at))
	if !reflect.DeepEqual(fit.Warp, refit.Warp) || fit.Noise != refit.Noise || !floats.EqualApprox(before.Mean, after.Mean, 1e-6) || after.Std[0] > before.Std[0]/5 {
		t.Errorf("believing its own prediction turns %+v into %+v, and the noise from %v to %v", before, after, fit.Noise, refit.Noise)
	}
}

func TestConstantOutcomesLeaveDoubt(t *testing.T) {
	data := randomData(numeric(2), 5, func([]float64) float64 { return 0 })
	p := must(must(New().Fit(t.Context(), data)).Model.Predict(t.Context(), core.Query{X: randomData(numeric(2), 20, waves).X}))
	if floats.Norm(p.Mean, 2) > 1e-9 || slices.Max(p.Std) < 0.01 {
		t.Errorf("it predicts %v ± %v", p.Mean, p.Std)
	}
}

func TestWarpSuitsTheOutcome(t *testing.T) {
	// bend is how much steeper a warp is at the best outcome than at the worst.
	bend := func(f func([]float64) float64) float64 {
		data := randomData(numeric(2), 60, f)
		warp := must(New().Fit(t.Context(), data)).Warp
		return slope(warp, slices.Min(data.Y)) / slope(warp, slices.Max(data.Y))
	}
	if plain, steep := bend(waves), bend(func(x []float64) float64 { return math.Exp(3*waves(x)) / 100 }); plain > 2 || steep < 50 {
		t.Errorf("the warp bends by %v for a smooth outcome, and by %v for its exponential", plain, steep)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New().Fit(ctx, randomData(mixed, 10, waves)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
