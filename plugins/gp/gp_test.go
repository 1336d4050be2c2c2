package gp

import (
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/simd"
)

func TestLearnsNoiseAndRelevance(t *testing.T) {
	for _, noise := range []float64{0.02, 0.3} {
		f := fit(t, New(), mixedData(200, noise))
		near(t, "the noise's deviation", math.Sqrt(f.Noise), noise, noise/4)
		if relevant, irrelevant := f.LengthScales[0], f.LengthScales[1]; irrelevant < 5*relevant {
			t.Errorf("the length scales are %v for a column that matters and %v for one that does not", relevant, irrelevant)
		}
	}
}

func TestGivenNoise(t *testing.T) {
	g, data := New(), mixedData(40, 0)
	g.Noise, data.Unit = 5, 10
	near(t, "the noise's deviation", math.Sqrt(fit(t, g, data).Noise), 0.5, 1e-6)
}

func TestAssumedRowsOnlyShrinkTheDeviation(t *testing.T) {
	for name, g := range sparseToo(variants()) {
		data, pending, elsewhere := mixedData(25, 0), mixedPoints(2, 6), core.Query{X: mixedPoints(20, 7)}
		first := fit(t, g, data)
		before, believed := predict(t, first.Model, elsewhere), predict(t, first.Model, core.Query{X: pending})
		data.X.Append(pending)
		data.Y = append(data.Y, first.Warp.Undo(believed.Mean[0]), first.Warp.Undo(believed.Mean[1]))
		data.Assumed, data.State = 2, first.State
		second := fit(t, g, data)
		after := predict(t, second.Model, elsewhere)
		for i := range after.Mean {
			near(t, name+": the mean", after.Mean[i], before.Mean[i], 5e-3)
			if after.Std[i] > before.Std[i] {
				t.Errorf("%s: the deviation grew from %v to %v", name, before.Std[i], after.Std[i])
			}
		}
		if std := predict(t, second.Model, core.Query{X: pending}).Std[0]; std > math.Sqrt(second.Noise)*1.001 {
			t.Errorf("%s: the deviation at a pending point is %v, above that of the noise", name, std)
		}
	}
}

// A run of fits, in which the used surrogate extends its factor, must match fresh surrogates on every processor.
func TestSameBitsFromCachesAndProcessors(t *testing.T) {
	answers := func(m core.Model) []core.Prediction {
		return []core.Prediction{
			predict(t, m, core.Query{X: mixedPoints(9, 8), Against: mixedPoints(2, 9), Gradients: true}),
			predict(t, m, core.Query{X: mixedPoints(9, 8), Draw: 1, Gradients: true}),
		}
	}
	for name, used := range sparseToo(variants()) {
		var state []byte
		for _, n := range []int{1, 2, 70, 71, 72, 73, 60} {
			data := mixedData(n, 0.1)
			data.State = state
			f := fit(t, used, data)
			want := answers(f.Model)
			state = f.State
			for _, path := range simd.Supported() {
				usual := simd.Use(path)
				fresh := fit(t, &GP{Options: used.Options, MaxPoints: used.MaxPoints}, data)
				if !reflect.DeepEqual(answers(fresh.Model), want) || !reflect.DeepEqual(fresh.State, state) {
					t.Errorf("%s with %d rows: a fresh fit on the %v path differs", name, n, path)
				}
				simd.Use(usual)
			}
		}
	}
}

func TestSwitchesToTheSparseModel(t *testing.T) {
	g, points := New(), mixedPoints(200, 10)
	g.MaxPoints = 64
	missed := func(f core.Fit) (squares float64) {
		for i, mean := range predict(t, f.Model, core.Query{X: points}).Mean {
			squares += (mean - skewed(points.Row(i))) * (mean - skewed(points.Row(i)))
		}
		return math.Sqrt(squares / float64(points.Len()))
	}
	exact := fit(t, g, mixedData(64, 0.3))
	before := missed(exact)
	sparse := fit(t, g, mixedData(2000, 0.3))
	if exact.Note != "" || !strings.Contains(sparse.Note, "more than 64 results the Gaussian process is sparse") {
		t.Errorf("the notes are %q and %q", exact.Note, sparse.Note)
	}
	if after := missed(sparse); after > before/2 {
		t.Errorf("the error is %v from 64 results, and %v from 2000", before, after)
	}
}

func TestSaysWhenItLeavesAssumedRowsOut(t *testing.T) {
	g, data := New(), mixedData(100, 0)
	g.MaxPoints, data.Assumed = 64, 40
	if note := fit(t, g, data).Note; !strings.Contains(note, "only the last 32 pending") {
		t.Errorf("the note is %q", note)
	}
}

func TestRefusesForeignState(t *testing.T) {
	data := mixedData(5, 0)
	data.State = []byte("something else")
	if _, err := New().Fit(t.Context(), data); err == nil {
		t.Error("got no error")
	}
}

func BenchmarkColdFit(b *testing.B) {
	for _, n := range []int{25, 100, 1000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			data := mixedData(n, 0.1)
			for b.Loop() {
				fit(b, New(), data)
			}
		})
	}
}
