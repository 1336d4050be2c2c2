package benchmarks

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

func harder(p Problem, seed core.Seed) Problem {
	p = must(must(p.Shift(seed)).Rotate(seed))
	return must(must(p.Embed(len(p.inputs())+3, seed)).WithFailures(0.3, seed))
}

func TestWrappersKeepTheOptimum(t *testing.T) {
	for i, f := range Functions() {
		p, seed := must(f.Problem(Variant{})), core.Seed(i)
		if _, err := p.box(); err != nil || len(p.Objectives) > 1 {
			continue
		}
		checkOptimum(t, "shifted "+f.Name, must(p.Shift(seed)))
		checkOptimum(t, "rotated "+f.Name, must(p.Rotate(seed)))
		checkOptimum(t, "wrapped "+f.Name, harder(p, seed))
		checkOptimum(t, f.Name+" after wrapping", p)
	}
}

func TestWrappersDependOnlyOnTheSeed(t *testing.T) {
	sample := func(seed core.Seed) (values []float64) {
		p := harder(problem("levy", Variant{Dim: 3}), seed)
		for k := range 20 {
			values = append(values, valueAt(t, p, probe(k, 6, 0, 1)))
		}
		return append(values, p.Optimum.At[0]...)
	}
	if slices.Compare(sample(1), sample(1)) != 0 || slices.Compare(sample(1), sample(2)) == 0 {
		t.Errorf("seeds 1, 1 and 2 gave\n%v\n%v\n%v", sample(1), sample(1), sample(2))
	}
}

func TestShiftIsUniform(t *testing.T) {
	p := problem("sphere", Variant{Bounds: []Interval{{-1, 11}}})
	places := generate(1000, func(i int) float64 { return must(p.Shift(core.Seed(i))).Optimum.At[0][1] })
	if mean, variance := stat.MeanVariance(places, nil); math.Abs(mean-5) > 0.4 || math.Abs(variance-12) > 1.2 {
		t.Errorf("the optimum's place has mean %v and variance %v, want 5 and 12", mean, variance)
	}
}

func TestRotationIsRigid(t *testing.T) {
	x := probe(1, 6, -5, 5)
	for name, same := range map[string]bool{"sphere": true, "rastrigin": false} {
		p := problem(name, Variant{Dim: 6})
		if before, after := valueAt(t, p, x), valueAt(t, must(p.Rotate(1)), x); near(after, before, 1e-12) != same {
			t.Errorf("rotation takes %s from %v to %v", name, before, after)
		}
	}
}

func TestEmbedIgnoresTheNewInputs(t *testing.T) {
	p := must(problem("hartmann6", Variant{}).Embed(50, 1))
	var relevant []int
	for j := range 50 {
		x := slices.Clone(p.Optimum.At[0])
		if x[j] = 0.99; valueAt(t, p, x) != valueAt(t, p, p.Optimum.At[0]) {
			relevant = append(relevant, j)
		}
	}
	if len(relevant) != 6 || relevant[5] == 5 {
		t.Errorf("the inputs %v matter, want six scattered ones", relevant)
	}
}

func TestFailureShare(t *testing.T) {
	for _, share := range []float64{0, 0.1, 0.6} {
		p := must(problem("branin", Variant{}).WithFailures(share, 3))
		settings, failed := p.survey(1<<14, 0), 0.0
		for _, x := range settings {
			if math.IsNaN(valueAt(t, p, x)) {
				failed++
			}
		}
		if got := failed / float64(len(settings)); math.Abs(got-share) > 0.02 {
			t.Errorf("%v of the box fails, want %v", got, share)
		}
		checkOptimum(t, "branin", p)
	}
}

func TestNoise(t *testing.T) {
	p := must(must(problem("sphere", Variant{}).WithNoise(3)).WithNoise(4))
	observe := func(i int) float64 {
		result := must(p.Evaluate(t.Context(), []float64{1, 2}, core.Seed(i)))
		if result.Value[0] != 5 {
			t.Fatalf("the noise-free value is %v, want 5", result.Value[0])
		}
		return result.Observed[0]
	}
	observed := generate(4000, observe)
	if mean, std := stat.MeanStdDev(observed, nil); math.Abs(mean-5) > 0.25 || math.Abs(std-5) > 0.2 || !p.Noisy {
		t.Errorf("observations have mean %v and deviation %v, want 5 and 5", mean, std)
	}
	if again := observe(7); again != observed[7] {
		t.Errorf("one seed gave %v and then %v", observed[7], again)
	}
}

func TestNoiseWidensStandardErrors(t *testing.T) {
	p := problem("sphere", Variant{})
	p.Evaluator = func(context.Context, space.Setting, core.Seed) (Result, error) {
		result := Exact(1)
		result.Errors = []float64{3}
		return result, nil
	}
	if got := must(must(p.WithNoise(4)).Evaluate(t.Context(), []float64{1, 2}, 0)).Errors; len(got) != 1 || got[0] != 5 {
		t.Errorf("got %v, want 5", got)
	}
}

func TestInterquartileRange(t *testing.T) {
	// The quartiles of x² on [0, 4] are 1 and 9.
	p := problem("sphere", Variant{Dim: 1, Bounds: []Interval{{0, 4}}})
	if got := must(p.InterquartileRanges(t.Context())); !near(got[0], 8, 0.03) {
		t.Errorf("got %v, want 8", got)
	}
}

func TestWrappersRefuse(t *testing.T) {
	p := problem("sphere", Variant{})
	unknown := problem("sphere", Variant{Bounds: []Interval{{1, 2}}})
	table := must(ReadTable(writeFile(t, clean), nil, yield))
	errorOf := func(_ Problem, err error) error { return err }
	wantError(t, errorOf(unknown.Shift(0)), "optimum")
	wantError(t, errorOf(table.Rotate(0)), "candidates")
	wantError(t, errorOf(p.Embed(1, 0)), "2 to 2000")
	wantError(t, errorOf(p.WithFailures(1, 0)), "below 1")
	wantError(t, errorOf(p.WithFailures(0.7, 0)), "smaller share")
	wantError(t, errorOf(p.WithNoise(-1)), "0 or more")
	wantError(t, errorOf(p.WithNoise(1, 2)), "2 deviations")
	wantError(t, errorOf(p.WithCosts(1, 0)), "above 1")
	wantError(t, errorOf(problem("zdt1", Variant{}).Shift(0)), "several objectives")
	wantError(t, errorOf(problem("zdt1", Variant{}).WithFailures(0.1, 0)), "part of the front")
	wantError(t, errorOf(problem("pressure_vessel", Variant{}).Embed(9, 0)), `"shell" must be a plain float`)
}
