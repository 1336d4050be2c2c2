package randomforest

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

var mixed = []core.Column{{}, {Conditional: true}, {Kind: core.Choice, Levels: 4, Conditional: true}, {Kind: core.Choice, Levels: 200}}

func TestDegenerateData(t *testing.T) {
	forBoth(t, func(t *testing.T, s core.Surrogate) {
		for name, test := range map[string]struct{ x, y []float64 }{
			"one point":       {[]float64{0.5}, []float64{3}},
			"constant":        {[]float64{0.1, 0.5, 0.6}, []float64{3, 3, 3}},
			"duplicates":      {[]float64{0.5, 0.5, 0.5}, []float64{-1, 0, 1}},
			"twins":           {[]float64{0.2, 0.2, 0.6, 0.6 + 1e-12}, []float64{-1, 0, 1, 2}},
			"adjacent floats": {[]float64{0.5, math.Nextafter(0.5, 1), 0.5 + 0x1p-52}, []float64{-1, 0, 1}},
			"outlier":         {[]float64{0.1, 0.2, 0.3, 0.4}, []float64{-1e-300, 0, 1e-300, 2}},
			"close outcomes":  {[]float64{0.1, 0.2, 0.3}, []float64{1, 1 + 0x1p-52, 1 + 0x1p-51}},
			"out of range":    {[]float64{-7, 0.2, 40}, []float64{-1, 0, 1}},
		} {
			fit, p := fitAndPredict(t, s, core.Data{Columns: numeric(1), X: line(test.x...), Y: test.y}, line(0, 1))
			for i, mean := range p.Mean {
				if y := fit.Warp.Undo(mean); y < slices.Min(test.y)-1e-9 || y > slices.Max(test.y)+1e-9 || p.Std[i] < 1e-3 || p.Std[i] > 3 {
					t.Errorf("%s: predicted %v with deviation %v from %v", name, y, p.Std[i], test.y)
				}
			}
		}
	})
}

func TestAnswersDependOnlyOnTheArguments(t *testing.T) {
	forBoth(t, func(t *testing.T, s core.Surrogate) {
		data, at := randomData(mixed, 40, bowl), randomPoints(mixed, 2100, core.Seed(2).Rand())
		fit, p := fitAndPredict(t, s, data, at)
		if _, again := fitAndPredict(t, s, data, at); !reflect.DeepEqual(p, again) {
			t.Error("a second fit predicts differently")
		}
		for i := 0; i < at.Len(); i += 41 {
			if alone := must(fit.Model.Predict(t.Context(), core.Query{X: at.Slice(i, i+1)})); alone.Mean[0] != p.Mean[i] || alone.Std[0] != p.Std[i] {
				t.Fatalf("point %d gives %+v alone, but %v and %v in a batch", i, alone, p.Mean[i], p.Std[i])
			}
		}
		if !reflect.DeepEqual(data, randomData(mixed, 40, bowl)) {
			t.Error("the data was modified")
		}
		data.Seed++
		if _, other := fitAndPredict(t, s, data, at); reflect.DeepEqual(p, other) {
			t.Error("another seed predicts the same")
		}
	})
}

func TestDoubtGrowsAwayFromTheData(t *testing.T) {
	// Two clusters on one plateau, so that the trees agree everywhere.
	x := line(0.2, 0.21, 0.22, 0.23, 0.24, 0.6, 0.61, 0.62, 0.63, 0.64)
	forBoth(t, func(t *testing.T, s core.Surrogate) {
		data := dataOf(numeric(1), x, func([]float64) float64 { return 0 })
		if _, p := fitAndPredict(t, s, data, line(0.222, 0.3, 0.42, 0.9, 1)); !slices.IsSorted(p.Std) || p.Std[4] < 5*p.Std[0] {
			t.Errorf("deviations at growing distances are %v", p.Std)
		}
	})
}

func TestForestInterpolates(t *testing.T) {
	data := randomData(numeric(2), 60, bowl)
	fit, p := fitAndPredict(t, NewForest(), data, data.X)
	for i, y := range data.Y {
		if math.Abs(p.Mean[i]-fit.Warp.Apply(y)) > 1e-3 || p.Std[i] > 1e-3 {
			t.Errorf("at a point with outcome %v it predicts %v ± %v", fit.Warp.Apply(y), p.Mean[i], p.Std[i])
		}
	}
}

func TestNoiseIsEstimatedAndSmoothed(t *testing.T) {
	const deviation = 0.5
	rng, forest := core.Seed(1).Rand(), NewForest()
	forest.Warp = false
	data := randomData(numeric(1), 300, func(x []float64) float64 { return bowl(x) + deviation*rng.NormFloat64() })
	// Replicates show the noise beyond doubt.
	data.X.Append(data.X.Slice(0, 100))
	for i := range 100 {
		data.Y = append(data.Y, bowl(data.X.Row(i))+deviation*rng.NormFloat64())
	}
	fit, p := fitAndPredict(t, forest, data, data.X)
	for i := range p.Mean {
		p.Mean[i] -= bowl(data.X.Row(i))
	}
	if noise, miss := math.Sqrt(fit.Noise), stat.StdDev(p.Mean, nil); math.Abs(noise/deviation-1) > 0.35 || miss > deviation/2 {
		t.Errorf("under noise of %v it finds %v, and errs by %v", deviation, noise, miss)
	}
}

func TestInactiveDiffersFromThePlaceholder(t *testing.T) {
	forBoth(t, func(t *testing.T, s core.Surrogate) {
		for _, column := range mixed[1:3] {
			data := randomData([]core.Column{column}, 80, func([]float64) float64 { return 0 })
			for i, inactive := range data.X.Inactive {
				data.Y[i] = float64(one(inactive))
			}
			at := line(column.Placeholder(), column.Placeholder())
			at.Inactive = []bool{false, true}
			if _, p := fitAndPredict(t, s, data, at); math.Abs(p.Mean[0]) > 0.01 || math.Abs(p.Mean[1]-1) > 0.01 {
				t.Errorf("%+v: predicted %v, want 0 when active and 1 when not", column, p.Mean)
			}
		}
	})
}

func TestUnseenLevelsAreDoubtful(t *testing.T) {
	columns := []core.Column{{Kind: core.Choice, Levels: 200}}
	data := dataOf(columns, line(0, 1, 64, 65, 128), func(x []float64) float64 { return x[0] / 64 })
	fit, p := fitAndPredict(t, NewForest(), data, line(0, 64, 128, 2, 192))
	for i, level := range []float64{0, 64, 128} {
		if got := fit.Warp.Undo(p.Mean[i]); math.Abs(got-level/64) > 1e-3 || p.Std[i] > 0.01 {
			t.Errorf("level %v gives %v ± %v", level, got, p.Std[i])
		}
	}
	if slices.Min(p.Std[3:]) < 0.5 {
		t.Errorf("unseen levels have deviations %v", p.Std[3:])
	}
}

func TestAssumedRowsLeaveTheWarpAlone(t *testing.T) {
	data := randomData(numeric(2), 20, bowl)
	want, _ := fitAndPredict(t, NewForest(), data, data.X)
	data.X.Append(data.X.Slice(0, 1))
	data.Y, data.Assumed = append(data.Y, 50), 1
	if got, _ := fitAndPredict(t, NewForest(), data, data.X); !reflect.DeepEqual(got.Warp, want.Warp) || got.Noise > 1e-6 {
		t.Errorf("a stand-in changed the warp, or raised the noise to %v", got.Noise)
	}
}

func TestDrawsHaveTheMeanAndDeviation(t *testing.T) {
	forBoth(t, func(t *testing.T, s core.Surrogate) {
		const draws = 2000
		rng := core.Seed(1).Rand()
		data := randomData(numeric(1), 12, func(x []float64) float64 { return bowl(x) + 0.3*rng.NormFloat64() })
		at := line(0.5, 0.5001, 0, 0.3, 3, data.X.Data[0])
		fit, want := fitAndPredict(t, s, data, at)
		values := make([][]float64, at.Len())
		for seed := range core.Seed(draws) {
			for i, v := range must(fit.Model.Predict(t.Context(), core.Query{X: at, Draw: seed + 1})).Mean {
				values[i] = append(values[i], v)
			}
		}
		for i := range values {
			if mean, std := stat.MeanStdDev(values[i], nil); math.Hypot(mean-want.Mean[i], std-want.Std[i]) > 0.1*want.Std[i] {
				t.Errorf("at %v the draws are %v ± %v, want %v ± %v", at.Row(i), mean, std, want.Mean[i], want.Std[i])
			}
		}
		if near, far := stat.Correlation(values[0], values[1], nil), stat.Correlation(values[2], values[4], nil); near < 0.9 || math.Abs(far) > 0.5 {
			t.Errorf("draws correlate by %v at neighbours and by %v at opposite ends", near, far)
		}
	})
}

func TestCARTNotesItsLimits(t *testing.T) {
	cart := must(sdk.New[core.Surrogate](Components()[1], map[string]string{"trees": "2", "max_points": "20"}))
	for _, test := range []struct {
		n, dim int
		want   string
	}{
		{20, 2, ""},
		{5000, 2, "cart grows each tree on at most 20 of the 5000 points; randomforest uses all"},
		{10, 100, "cart grows each tree on at most 64 of the one-hot encoded inputs; randomforest uses all"},
	} {
		if got := must(cart.Fit(t.Context(), randomData(numeric(test.dim), test.n, bowl))).Note; got != test.want {
			t.Errorf("the note is %q, want %q", got, test.want)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewForest().Fit(ctx, randomData(mixed, 10, bowl)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}
