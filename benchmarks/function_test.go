package benchmarks

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"
)

func TestClassicsMatchHighPrecision(t *testing.T) {
	names, records := readRecords("testdata/classics.txt")
	for i, r := range records {
		dim, lowest, elsewhere, best := int(r[0]), r[1], r[2], r[3:]
		p := problem(names[i], Variant{Dim: dim})
		if got := valueAt(t, p, probe(1, dim, 0.25, 2.25)); math.Abs(got-elsewhere) > 1e-12*math.Abs(elsewhere) {
			t.Errorf("%s is %v, want %v", names[i], got, elsewhere)
		}
		if got := p.Optimum.Value; math.Abs(got-lowest) > 4e-16*math.Abs(lowest) {
			t.Errorf("the minimum of %s is %v, want %v", names[i], got, lowest)
		}
		if got := p.Optimum.At[0]; !slices.EqualFunc(got, best, func(a, b float64) bool { return near(a, b, 4e-16) }) {
			t.Errorf("the minimiser of %s is %v, want %v", names[i], got, best)
		}
	}
}

func TestOptimaHold(t *testing.T) {
	for _, f := range Functions() {
		if f.Objectives.Min > 1 {
			continue
		}
		for _, dim := range slices.Compact([]int{f.Dims.Min, f.Dims.Default, min(f.Dims.Max, 12)}) {
			checkOptimum(t, f.Name, must(f.Problem(Variant{Dim: dim})))
		}
	}
}

func TestMichalewiczInAnyDimension(t *testing.T) {
	if got := problem("michalewicz", Variant{Dim: 10}).Optimum.Value; !near(got, -9.66015, 1e-6) {
		t.Errorf("the minimum in 10 dimensions is %v, want the published -9.66015", got)
	}
	for j, best := range problem("michalewicz", Variant{Dim: 40}).Optimum.At[0] {
		i := float64(j + 1)
		for v := 0.0; v < math.Pi; v += 2e-4 {
			if michalewiczTerm(i, v) < michalewiczTerm(i, best)-1e-14 {
				t.Fatalf("term %v is lower at %v than at %v", i, v, best)
			}
		}
	}
}

func TestBBOBMatchesCOCO(t *testing.T) {
	numbers, records := readRecords("testdata/bbob.txt")
	for i, r := range records {
		v := Variant{Instance: int(r[0]), Dim: int(r[1])}
		p := problem("bbob"+numbers[i], v)
		nearBest := mapped(probe(4, v.Dim, -0.02, 0.02), func(j int, offset float64) float64 {
			return must(strconv.ParseFloat(fmt.Sprintf("%.2f", p.Optimum.At[0][j]), 64)) + offset
		})
		got := []float64{p.Optimum.Value}
		for _, x := range [][]float64{probe(0, v.Dim, -5, 5), probe(1, v.Dim, -5, 5), probe(2, v.Dim, -5, 5), probe(3, v.Dim, -7, 7), nearBest} {
			got = append(got, valueAt(t, p, x))
		}
		if !slices.EqualFunc(got, r[2:], func(a, b float64) bool { return near(a, b, 1e-9) }) {
			t.Errorf("bbob%s %+v gives %v, want %v", numbers[i], v, got, r[2:])
		}
	}
}

func TestBBOBMatchesIOHexperimenter(t *testing.T) {
	for _, file := range []string{"bbob/values_d5.txt", "bbob/values_d20.txt"} {
		numbers, records := readRecords(sharedFile(t, file))
		for i, r := range records {
			x, want := r[1:len(r)-1], r[len(r)-1]
			got := valueAt(t, problem("bbob"+numbers[i], Variant{Instance: int(r[0]), Dim: len(x)}), x)
			if math.Abs(got-want) > 2e-4*math.Abs(want) {
				t.Errorf("%s:%d: got %v, want %v", file, i+1, got, want)
			}
		}
	}
}

func TestOptimumUnderOtherBounds(t *testing.T) {
	for _, test := range []struct {
		name       string
		bounds     []Interval
		minimisers int
	}{
		{"ackley", []Interval{{-15, 30}}, 1},
		{"ackley", []Interval{{-100, 100}}, 1},
		{"ackley", []Interval{{1, 30}}, 0},
		{"ackley", []Interval{{-1, 1}, {-1, 1}, {0, 1}}, 1},
		{"branin", []Interval{{0, 10}, {0, 15}}, 2},
		{"schwefel", []Interval{{0, 500}}, 1},
		{"schwefel", []Interval{{0, 1000}}, 0},
		{"michalewicz", []Interval{{0, 4}}, 0},
		{"gramacy", []Interval{{0, 0.5}}, 1},
		{"gramacy", []Interval{{-1, 1}}, 0},
		{"branin_mf", []Interval{{0, 10}, {0, 15}}, 2},
	} {
		got := 0
		if optimum := problem(test.name, Variant{Bounds: test.bounds}).Optimum; optimum != nil {
			got = len(optimum.At)
		}
		if got != test.minimisers {
			t.Errorf("%s within %v has %d known minimisers, want %d", test.name, test.bounds, got, test.minimisers)
		}
	}
}

func TestBadVariants(t *testing.T) {
	_, err := Lookup("hartman6")
	wantError(t, err, `did you mean "hartmann6"`)
	for _, test := range []struct {
		name    string
		variant Variant
		want    string
	}{
		{"branin", Variant{Dim: 3}, "must be 2, not 3"},
		{"powell", Variant{Dim: 6}, "in steps of 4"},
		{"sphere", Variant{Dim: -1}, "must be 1 to 2000"},
		{"sphere", Variant{Instance: 2}, "no instances"},
		{"bbob1", Variant{Instance: -1}, "must be 1 to"},
		{"sphere", Variant{Dim: 3, Bounds: []Interval{{0, 1}, {0, 1}}}, "2 pairs of bounds"},
		{"jenatton", Variant{Bounds: []Interval{{0, 1}}}, "cannot be changed"},
		{"zdt1", Variant{Objectives: 3}, "objectives of zdt1 must be 2, not 3"},
		{"dtlz2", Variant{Objectives: 4, Dim: 3}, "at least 4, not 3"},
		{"branin", Variant{Fidelity: Interval{1, 9}}, "has no fidelity"},
		{"branin_mf", Variant{Fidelity: Interval{Low: 81}}, "not from 81 to 81"},
		{"sphere", Variant{Bounds: []Interval{{1, 0}}}, "above high"},
		{"sphere", Variant{Bounds: []Interval{{0, math.NaN()}}}, "finite"},
	} {
		_, err := must(Lookup(test.name)).Problem(test.variant)
		wantError(t, err, test.want)
	}
}

func TestEvaluateChecksBothWays(t *testing.T) {
	p := problem("gramacy_lee", Variant{})
	_, err := p.Evaluate(t.Context(), []float64{1, 2}, 0)
	wantError(t, err, "2 were given")
	if result := must(p.Evaluate(t.Context(), []float64{0}, 0)); result.Failure != "value is NaN" {
		t.Errorf("0/0 gave %+v, want a failure", result)
	}
	p.Objectives = []Objective{{Name: "a"}, {Name: "b"}}
	_, err = p.Evaluate(t.Context(), []float64{1}, 0)
	wantError(t, err, "1 values for 2 objectives")
}
