package insight

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/studytest"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(studytest.Builtins()...)
	os.Exit(m.Run())
}

func analyse(t *testing.T, s studytest.Study) *Analysis {
	t.Helper()
	analysis, err := NewAnalyst(s.Study, s.Forecaster()).Analyse(t.Context(), s.Trials())
	studytest.Check(t, err)
	for _, o := range analysis.Outcomes {
		studytest.Check(t, o.Err)
	}
	return analysis
}

// measured returns a study with one outcome, and results at random settings.
func measured(t *testing.T, yaml string, count int, f func(space.Setting) float64) studytest.Study {
	s := studytest.Open(t, yaml)
	return s.Measure(s.Sample(count), func(x space.Setting) []float64 { return []float64{f(x)} })
}

func TestImportanceFromResults(t *testing.T) {
	o := analyse(t, measured(t, cube+"objectives: {y: maximize}", 160, ishigami)).Outcomes[0]
	if floats.Distance(o.Importance, ishigamiIndices, math.Inf(1)) > 0.05 || !slices.Equal(o.Order, []int{0, 1, 2}) {
		t.Errorf("got %.3f in the order %v, want %.3f", o.Importance, o.Order, ishigamiIndices)
	}
	if c := o.Check; c.Folds != 10 || len(c.Held) != 160 || c.Verdict() != Better {
		t.Errorf("%d folds held out %d results, with the verdict %v", c.Folds, len(c.Held), c.Verdict())
	}
}

func TestSlicesFollowTheFunction(t *testing.T) {
	f := func(x space.Setting) float64 {
		y := 100 + math.Log10(x[0]) + 2*x[1]
		if x[2] == 1 {
			y += x[3] - 3
		}
		return y
	}
	a := analyse(t, measured(t, `
parameters:
  r: {type: float, low: 1e-4, high: 1, log: true}
  n: {type: int, low: 1, high: 4}
  kind: {type: choice, values: [p, q]}
  m: {type: float, low: 0, high: 1, when: kind == "q"}
constraints: [n * r <= 1]
objectives: {y: maximize}`, 60, f))
	o, blanks := a.Outcomes[0], 0
	if len(o.Slices) != 4 || len(o.Surfaces) != 3 || a.Anchor.Number != a.Best[0].Number || a.Anchor.Setting[2] != 0 {
		t.Fatalf("%d slices and %d surfaces go through %v", len(o.Slices), len(o.Surfaces), a.Anchor.Setting)
	}
	withM := a.Ranked[slices.IndexFunc(a.Ranked, func(t study.Trial) bool { return t.Setting[2] == 1 })]
	compare := func(from study.Trial, median float64, changes map[int]float64) {
		x := slices.Clone(from.Setting)
		x[3] = withM.Setting[3]
		for j, v := range changes {
			x[j] = v
		}
		if x[0]*x[1] > 1 && math.IsNaN(median) {
			blanks++
		} else if x[0]*x[1] > 1+1e-9 || !(math.Abs(median-f(x)) < 0.25) {
			t.Errorf("at %v the model gives %v for %v", x, median, f(x))
		}
	}
	for _, s := range o.Slices {
		if (s.Through.Number == withM.Number) != (s.Parameter == 3) {
			t.Errorf("the slice of parameter %d goes through %v", s.Parameter, s.Through.Setting)
		}
		compare(s.Through, s.Centre, map[int]float64{s.Parameter: s.Held})
		for i, p := range s.Predictions {
			if compare(s.Through, p.Median, map[int]float64{s.Parameter: s.Values[i]}); p.Low >= p.Median || p.Median >= p.High {
				t.Errorf("the band is %v", p)
			}
		}
	}
	for _, s := range o.Surfaces {
		for i, row := range s.Medians {
			for k, median := range row {
				compare(a.Anchor, median, map[int]float64{s.Across: s.X[k], s.Up: s.Y[i]})
			}
		}
	}
	if r := a.Axes[0].Values; blanks == 0 || r[0] != 1e-4 || math.Abs(r[len(r)/2]-0.01) > 1e-9 || r[len(r)-1] != 1 {
		t.Errorf("%d settings are blank, and r takes %v", blanks, r)
	}
}

func TestAMixtureGivesWay(t *testing.T) {
	const share = "{type: int, low: 0, high: 100}"
	f := func(x space.Setting) float64 { return 3*x[0] + x[1] }
	o := analyse(t, measured(t, "parameters: {a: "+share+", b: "+share+", c: "+share+"}\nconstraints: [a + b + c == 100]\n"+minimizeY, 25, f)).Outcomes[0]
	for _, s := range o.Slices {
		if len(s.Values) < 30 || slices.ContainsFunc(s.Predictions, func(p Prediction) bool { return math.IsNaN(p.Median) }) {
			t.Errorf("parameter %d has %v", s.Parameter, s.Predictions)
		}
	}
	if len(o.Surfaces) != 3 {
		t.Fatalf("there are %d surfaces", len(o.Surfaces))
	}
	for _, s := range o.Surfaces {
		for i, row := range s.Medians {
			for k, median := range row {
				x := slices.Repeat([]float64{100 - s.X[k] - s.Y[i]}, 3)
				x[s.Across], x[s.Up] = s.X[k], s.Y[i]
				if possible := slices.Min(x) >= 0; possible == math.IsNaN(median) || math.Abs(median-f(x)) > 6 {
					t.Errorf("over parameters %d and %d, at %v the model gives %v for %v", s.Across, s.Up, x, median, f(x))
				}
			}
		}
	}
}

func TestAnchor(t *testing.T) {
	const line = "parameters: {x: {type: float, low: 0, high: 4}}\n"
	results := map[float64][]float64{0: {0, 90}, 1: {1, 30}, 2: {5, 20}, 3: {9, 0}, 4: {9, 50}}
	for yaml, want := range map[string]float64{
		"objectives: {y: minimize, z: minimize}":                           1,
		"objectives: {y: minimize}\noutcomes: [z]":                         0,
		"objectives: {y: minimize}\noutcomes: [z]\nconstraints: [z <= 25]": 2,
		"objectives: {y: minimize}\noutcomes: [z]\nconstraints: [z <= -1]": 3,
	} {
		s := studytest.Open(t, line+yaml).Measure([]space.Setting{{0}, {1}, {2}, {3}, {4}}, func(x space.Setting) []float64 { return results[x[0]] })
		if a := analyse(t, s); a.Anchor.Setting[0] != want || len(a.Outcomes) != max(len(s.Spec.Objectives), 1+len(s.Spec.Limits)) {
			t.Errorf("%s: the anchor is %v, and there are %d models", yaml, a.Anchor.Setting, len(a.Outcomes))
		}
	}
}

func TestModelsAreFittedOnlyWhenResultsChange(t *testing.T) {
	s := measured(t, cube+minimizeY, 4, ishigami)
	analyst := NewAnalyst(s.Study, s.Forecaster())
	var last *Analysis
	isFresh := func() bool {
		next, err := analyst.Analyse(t.Context(), s.Trials())
		studytest.Check(t, err)
		defer func() { last = next }()
		return next != last
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := analyst.Analyse(ended, s.Trials()); !errors.Is(err, context.Canceled) || !isFresh() || last.Outcomes[0].Err != nil {
		t.Fatalf("a cancelled analysis gave %v, and the next %+v", err, last.Outcomes)
	}
	s.Record(false, "", "a=0", "b=0", "c=0")
	if s.Record(true, "", "a=1", "b=1", "c=1"); isFresh() {
		t.Error("trials with no result made a new analysis")
	}
	for _, change := range []string{"y=-50", "a=0.5"} {
		report, err := study.ParseReport(s.Spec, []string{change})
		studytest.Check(t, err)
		_, _, err = s.Tell(t.Context(), 2, report, true)
		if studytest.Check(t, err); !isFresh() || last.Anchor.Number != 2 {
			t.Errorf("%s went unnoticed", change)
		}
	}
	if studytest.Check(t, s.Retract(t.Context(), []int{2}, "")); !isFresh() || len(last.Ranked) != 3 {
		t.Error("a retraction went unnoticed")
	}
}

func TestSampleChangesLittle(t *testing.T) {
	trials := make([]study.Trial, 1001)
	for i := range trials {
		trials[i].Trial = store.Trial{Number: i + 1}
	}
	before, after, kept := Sample(trials[:1000], 10, 100), Sample(trials, 10, 100), 0
	for _, t := range after {
		if slices.ContainsFunc(before, func(old study.Trial) bool { return old.Number == t.Number }) {
			kept++
		}
	}
	if len(after) != 100 || after[9].Number != 10 || after[99].Number < 900 || kept < 99 {
		t.Errorf("%d of %d stay, and the last is %d", kept, len(after), after[len(after)-1].Number)
	}
}
