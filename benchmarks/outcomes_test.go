package benchmarks

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
)

func TestOutcomesMatchOtherLibraries(t *testing.T) {
	names, records := readRecords("testdata/outcomes.txt")
	for i, r := range records {
		x, want, f := r[1:1+int(r[0])], r[1+int(r[0]):], must(Lookup(names[i]))
		v := Variant{Dim: min(len(x), f.Dims.Max), Objectives: min(len(want), f.Objectives.Max)}
		got := must(must(f.Problem(v)).Evaluate(t.Context(), x, 0)).Value
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return near(a, b, 1e-12) }) {
			t.Errorf("%s at %v gives %v, want %v", f.Name, x, got, want)
		}
	}
}

func TestOptimaMatchASearch(t *testing.T) {
	names, records := readRecords("testdata/optima.txt")
	for i, r := range records {
		p := problem(names[i], Variant{})
		above := p.Optimum.Value - r[0]
		if ok := near(p.Optimum.Value, r[0], 1e-10) || len(p.Objectives) > 1 && 0 < above && above < 1.5e-3; !ok {
			t.Errorf("the optimum of %s is %v, want %v", names[i], p.Optimum.Value, r[0])
		}
	}
}

func TestPressureVesselPaysForWhatItIsCheckedOn(t *testing.T) {
	// A shell of 0.84 would hold this radius, but it is rolled and priced as 0.8125.
	if got := pressureVessel([]float64{0.84, 0.4375, 43.5, 170}); got[1] <= 0 {
		t.Errorf("got %v, want the first constraint broken", got)
	}
}

// A dense sample of the Pareto set must come close to the greatest hypervolume, from below.
func TestGreatestHypervolumes(t *testing.T) {
	for _, test := range []struct {
		name    string
		variant Variant
		// The first inputs are free, and take so many values each. The others are at rest.
		free, values int
		rest, gap    float64
	}{
		{"zdt1", Variant{}, 1, 5000, 0, 2e-4}, {"zdt2", Variant{}, 1, 5000, 0, 2e-4}, {"zdt3", Variant{}, 1, 5000, 0, 2e-4},
		{"dtlz2", Variant{}, 1, 5000, 0.5, 2e-4}, {"dtlz2", Variant{Objectives: 3}, 2, 50, 0.5, 0.015},
		{"branin_currin", Variant{}, 2, 257, 0, 1.2}, {"constrained_branin_currin", Variant{}, 2, 257, 0, 6},
		{"vehicle_safety", Variant{}, 5, 7, 0, 3},
	} {
		p := problem(test.name, test.variant)
		b, m := must(p.box()), len(p.Objectives)
		var points [][]float64
		for i := range int(math.Pow(float64(test.values), float64(test.free))) {
			x := slices.Repeat([]float64{test.rest}, len(b))
			for j := range test.free {
				x[j], i = b[j].Low+b[j].width()*float64(i%test.values)/float64(test.values-1), i/test.values
			}
			if y := must(p.Evaluate(t.Context(), x, 0)).Value; feasible(y[m:]) {
				points = append(points, y[:m])
			}
		}
		reference := generate(m, func(k int) float64 { return *p.Objectives[k].Reference })
		if gap := p.Optimum.Value - pareto.Hypervolume(points, reference); gap < 0 || gap > test.gap {
			t.Errorf("%s %+v falls %v short of its optimum, want 0 to %v", test.name, test.variant, gap, test.gap)
		}
	}
	if problem("zdt1", Variant{Bounds: []Interval{{0, 0.5}}}).Optimum != nil || problem("zdt1", Variant{Bounds: []Interval{{0, 1}}}).Optimum == nil {
		t.Error("the greatest hypervolume must be known in the usual bounds, and only there")
	}
}

func TestFidelitiesApproachTheClassic(t *testing.T) {
	for _, name := range []string{"branin", "hartmann3", "hartmann6"} {
		p, classic := problem(name+"_mf", Variant{}), problem(name, Variant{})
		settings := classic.survey(4000, 1)
		truth := generate(len(settings), func(i int) float64 { return valueAt(t, classic, settings[i]) })
		var values, correlations []float64
		for _, fidelity := range []float64{1, 3, 9, 27, 81} {
			values = generate(len(settings), func(i int) float64 { return valueAt(t, p, append(settings[i], fidelity)) })
			correlations = append(correlations, stat.Correlation(values, truth, nil))
		}
		t.Logf("%s_mf: %.2f", name, correlations)
		if !slices.IsSorted(correlations) || correlations[0] > 0.9 || !slices.Equal(values, truth) {
			t.Errorf("%s_mf has the correlations %v with %[1]s, want them to rise from below 0.9 to the same values", name, correlations)
		}
	}
}

func TestNoiseOnSeveralOutcomes(t *testing.T) {
	for _, test := range []struct{ given, want []float64 }{
		{[]float64{2}, []float64{2, 2, 0}}, {[]float64{3, 0}, []float64{3, 0, 0}}, {[]float64{1, 2, 3}, []float64{1, 2, 3}},
	} {
		p := must(problem("constrained_branin_currin", Variant{}).WithNoise(test.given...))
		for k, want := range test.want {
			noise := generate(1000, func(i int) float64 {
				result := must(p.Evaluate(t.Context(), []float64{0.5, 0.5}, core.Seed(i)))
				return result.Observed[k] - result.Value[k]
			})
			if got := stat.StdDev(noise, nil); math.Abs(got-want) > 0.1*want {
				t.Errorf("with %v, outcome %d has the deviation %v, want %v", test.given, k, got, want)
			}
		}
	}
}

func TestCosts(t *testing.T) {
	for name, fidelity := range map[string][]float64{"branin": nil, "branin_mf": {9}} {
		p := must(must(problem(name, Variant{}).WithFailures(0.4, 1)).WithCosts(50, 1))
		var costs []float64
		for _, x := range []space.Setting{{-5, 0}, {-5, 15}, {10, 0}, {10, 15}, {2.5, 7.5}} {
			x = append(x, fidelity...)
			costs = append(costs, must(p.Evaluate(t.Context(), x, 0)).Cost/p.Effort(x))
		}
		if !near(slices.Min(costs), 1, 1e-12) || !near(slices.Max(costs), 50, 1e-12) || !near(costs[4], math.Sqrt(50), 1e-12) {
			t.Errorf("the corners and the centre of %s cost %v", name, costs)
		}
	}
	for _, f := range mixedFunctions() {
		p := must(must(f.Problem(Variant{})).WithCosts(50, 1))
		for _, x := range p.survey(200, 1) {
			if cost := must(p.Evaluate(t.Context(), x, 0)).Cost; !(cost >= 1 && cost <= 50) {
				t.Fatalf("%s at %v costs %v", f.Name, x, cost)
			}
		}
	}
}

func TestBeliefs(t *testing.T) {
	p := problem("sphere", Variant{Bounds: []Interval{{-10, 10}}})
	places := generate(1000, func(i int) float64 { return must(p.NearOptimum(0.1, core.Seed(i)))[1] })
	if mean, std := stat.MeanStdDev(places, nil); math.Abs(mean) > 0.2 || math.Abs(std-2) > 0.15 {
		t.Errorf("a good belief has the mean %v and the deviation %v, want 0 and 2", mean, std)
	}
	if worst := must(p.Worst(t.Context(), 1)); sphere(worst) < 175 {
		t.Errorf("the worst is %v, want a point near a corner", worst)
	}
	table := must(ReadTable(writeFile(t, clean), nil, yield))
	if got := valueAt(t, table.Problem, must(table.Worst(t.Context(), 1))); got != 3 {
		t.Errorf("the worst yield is %v, want 3", got)
	}
}

func TestTableWithSeveralObjectives(t *testing.T) {
	path := writeFile(t, "a,yield,price\np,10,1\nq,30,3\nr,20,5\ns,,0\n")
	for _, test := range []struct {
		given *float64
		want  []float64
	}{{nil, []float64{8, 4, 2*2 + 22*1}}, {new(0.0), []float64{0, 4, 10*2 + 30*1}}} {
		table := must(ReadTable(path, nil, []Objective{{Name: "yield", Maximize: true, Reference: test.given}, {Name: "price"}}))
		if got := []float64{*table.Objectives[0].Reference, *table.Objectives[1].Reference, table.Optimum.Value}; !floats.EqualApprox(got, test.want, 1e-12) {
			t.Errorf("the references and the greatest hypervolume are %v, want %v", got, test.want)
		}
	}
}
