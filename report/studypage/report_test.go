package studypage

import (
	"fmt"
	"html"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/studytest"
)

func TestMain(m *testing.M) {
	host.ServeBuiltin(studytest.Builtins()...)
	os.Exit(m.Run())
}

const minimizeY = "objectives: {y: minimize}\n"

// floats returns so many parameters from 0 to 1.
func floats(count int) string {
	yaml := "parameters:\n"
	for j := range count {
		yaml += fmt.Sprintf("  x%d: {type: float, low: 0, high: 1}\n", j+1)
	}
	return yaml
}

func bowl(x space.Setting) []float64 {
	return []float64{(x[0]-0.3)*(x[0]-0.3) + x[len(x)-1]*x[len(x)-1]/2}
}

func measured(t testing.TB, yaml string, count int, f func(space.Setting) []float64) studytest.Study {
	s := studytest.Open(t, yaml)
	return s.Measure(s.Sample(count), f)
}

func write(t testing.TB, r *Report, additions Additions) string {
	t.Helper()
	var source strings.Builder
	studytest.Check(t, r.Write(t.Context(), &source, additions))
	return source.String()
}

func pageOf(t testing.TB, s studytest.Study) string {
	t.Helper()
	return write(t, New(s.Study, s.Forecaster()), Additions{})
}

// expect checks that a page says some things, and not those that start with "!". A figure or a table is there if it says its id.
func expect(t *testing.T, source string, phrases ...string) {
	t.Helper()
	text := html.UnescapeString(regexp.MustCompile(`<figure id="([^"]*)"|<style>[^<]*|<script>(?s:.*)|<[^>]*>`).ReplaceAllString(source, " $1 "))
	for _, phrase := range append(phrases, "!NaN", "!Inf", "!%!", "!figures/") {
		if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(text, phrase) == absent {
			t.Errorf("%q is there: %v", phrase, absent)
		}
	}
	if far := regexp.MustCompile(`<(path|text)[^>]*\d{7}`).FindString(source); far != "" {
		t.Errorf("something is drawn far away: %.200s", far)
	}
	if t.Failed() {
		t.Logf("%.3000s", strings.Join(strings.Fields(text), " "))
	}
}

func TestEveryKindOfStudy(t *testing.T) {
	scaled := func(factor, offset float64) func(space.Setting) []float64 {
		return func(x space.Setting) []float64 { return []float64{factor*bowl(x)[0] + offset} }
	}
	withZ := func(x space.Setting) []float64 { return append(bowl(x), 1-x[0]) }
	usual := []string{"beats the mean", "!no better", "figure-progress", "figure-held-out-1", "figure-calibration-1", "figure-slices-1", "figure-parallel", "table-trials"}
	for name, c := range map[string]struct {
		yaml    string
		count   int
		f       func(space.Setting) []float64
		table   []string
		phrases []string
	}{
		"usual": {floats(3) + minimizeY, 30, bowl, nil, append(usual, "30 trials, all complete", "The best y is", "Leave-one-out", "figure-importance-1", "figure-contours-1", "!left out")},
		"empty": {floats(2) + minimizeY, 0, nil, nil, []string{"no trials yet", "!figure-"}},
		"one":   {floats(2) + minimizeY, 1, bowl, nil, []string{"from trial 1", "at least two different results", "table-trials"}},
		"three": {floats(2) + minimizeY, 3, bowl, nil, []string{"cannot be checked yet", "figure-slices-1", "!figure-held-out"}},
		"noise": {floats(3) + minimizeY, 40, func(x space.Setting) []float64 { return []float64{math.Sin(1e9 * x[0])} }, nil,
			[]string{"no better than the mean", "The bars are grey", "!beats the mean"}},
		"constant":      {floats(2) + minimizeY, 9, scaled(0, 2), nil, []string{"All 9 results have the same y", "!figure-slices"}},
		"tiny":          {floats(2) + minimizeY, 20, scaled(1e-300, 0), nil, usual},
		"huge":          {floats(2) + minimizeY, 20, scaled(-1e300, 0), nil, usual},
		"offset":        {floats(2) + minimizeY, 20, scaled(1, 1e9), nil, append(usual, "The best y is 1000000000.0")},
		"one parameter": {floats(1) + minimizeY, 12, bowl, nil, append(usual, "!figure-importance", "!figure-contours")},
		"100 parameters": {floats(100) + minimizeY, 101, bowl, nil,
			append(usual, "10-fold cross-validation", "!Leave-one-out predictions", "Of the 100 parameters, 88 are left out", "figure-contours-1")},
		"300 parameters": {floats(300) + minimizeY, 6, bowl, nil, []string{"Importance is left out", "figure-slices-1", "!matter most", "!most important"}},
		"only choices": {"parameters: {a: {type: choice, values: [p, q, r, s]}, b: {type: choice, values: [u, v, w]}}\n" + minimizeY, 40, bowl, nil,
			append(usual, "figure-contours-1", "held out together")},
		"many choices": {"parameters: {a: {type: choice, values: [" + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), ", ") + "]}}\n" + minimizeY, 60, bowl, nil,
			[]string{"(others)", "Of a long list of values"}},
		"fixed and never active": {floats(1) + "  k: {type: int, low: 3, high: 3}\n  m: {type: float, low: 1, high: 2, when: x1 > 1}\n  z: {type: int, low: 0, high: 1}\n" + minimizeY,
			20, bowl, nil, usual},
		"only fixed":   {"parameters: {k: {type: int, low: 3, high: 3}}\nnoisy: true\nfidelity: {name: n, low: 1, high: 9}\n" + minimizeY, 9, bowl, nil, []string{"figure-slices-1"}},
		"two shares":   {floats(2) + "constraints: [x1 + x2 == 1]\n" + minimizeY, 12, bowl, nil, append(usual, "marked *", "give way", "!figure-contours")},
		"candidates":   {floats(2) + minimizeY, 12, bowl, []string{"x1,x2", "0,0", "0,1", "0.5,0", "0.5,1", "7,0", "7,1"}, []string{"over the candidates", "need not be among"}},
		"no model":     {floats(2) + minimizeY + "method: {optimizer: random}", 20, bowl, nil, append(usual, "method has no model")},
		"broken model": {floats(2) + minimizeY + "noisy: true\nmethod: {surrogate: broken}", 20, bowl, nil, []string{"the surrogate failed", "singular matrix", "no model to say", "figure-parallel"}},
		"outliers": {floats(2) + minimizeY, 40, func(x space.Setting) []float64 { return []float64{bowl(x)[0] - 0.2 + 1e10*math.Floor(x[0]+0.1)} }, nil,
			[]string{"drawn at the edge"}},
		"noisy": {floats(2) + minimizeY + "noisy: true", 20, bowl, nil, append(usual, "best observed y", "best predicted setting", "(the best predicted)")},
		"constrained": {floats(2) + minimizeY + "outcomes: [z]\nconstraints: [z <= 0.5]", 20, withZ, nil,
			append(usual, "among the feasible", "infeasible", "The model of z beats", "figure-slices-2")},
		"nothing feasible": {floats(2) + minimizeY + "outcomes: [z]\nconstraints: [z <= 0]", 20, withZ, nil,
			append(usual, "No trial is feasible yet", "Nothing is feasible yet", "!best so far", "!The best y")},
		"never measured": {floats(2) + minimizeY + "outcomes: [z]\nconstraints: [z <= 0]", 9, func(x space.Setting) []float64 { return append(bowl(x), math.NaN()) }, nil,
			[]string{"as it has no z", "no model of z yet"}},
		"two objectives": {floats(2) + "objectives: {y: minimize, z: minimize}\nnoisy: true", 20, withZ, nil,
			append(usual, "Hypervolume", "figure-front", "table-pareto", "table-predicted", "figure-slices-2")},
		"no front": {floats(2) + "objectives: {y: minimize, z: minimize}\nconstraints: [z < 0]", 9, withZ, nil, []string{"there is no front", "!Hypervolume"}},
		"five objectives": {floats(5) + "objectives: {a: minimize, b: maximize, c: minimize, d: minimize, e: minimize}", 9, func(x space.Setting) []float64 { return x }, nil,
			[]string{"after the first 4 are left out", "Model of e"}},
		"fidelity": {floats(2) + minimizeY + "fidelity: {name: epochs, low: 1, high: 4}", 40, func(x space.Setting) []float64 { return []float64{bowl(x[:2])[0] + 1/x[2]} }, nil,
			append(usual, "Total cost (epochs)", "stopped", "The best y at epochs = 4", "mean at about the same fidelity")},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := studytest.Open(t, c.yaml, c.table...)
			if c.count > 0 {
				s.Measure(s.Sample(c.count), c.f)
			}
			expect(t, pageOf(t, s), slices.Clone(c.phrases)...)
		})
	}
}

func TestTrialsWithNoResult(t *testing.T) {
	s := studytest.Open(t, floats(1)+minimizeY)
	s.Record(true, "exit status 1\nreading\ncannot reach postgres://ann:hunter2@db.example/lab", "x1=0.1")
	s.Record(true, `no entry for ann:hunter2@db.example with PGPASSWORD=hunter2 or {"password": "a hunter2"}`, "x1=0.2")
	source := pageOf(t, s)
	expect(t, source, "Every trial has failed", "2 trials, all failed", "exit status 1", "!cannot reach", "--show-output", "No results yet")
	asked := write(t, New(s.Study, s.Forecaster()), Additions{Output: true})
	expect(t, asked, "exit status 1: cannot reach [hidden]", "!--show-output")
	for _, secret := range []string{"hunter2", "db.example", "s.db", s.Spec.Dir} {
		if strings.Contains(source+asked, secret) {
			t.Errorf("the page has %q", secret)
		}
	}

	s.Record(false, "", "x1=0.3")
	owner := study.NewOwner(time.Hour)
	_, err := s.Ask(t.Context(), s.Forecaster(), study.Request{Count: 1, Owner: owner})
	studytest.Check(t, err)
	studytest.Check(t, s.Release(t.Context(), owner))
	s.Record(false, "", "x1=0.4")
	studytest.Check(t, s.Retract(t.Context(), []int{s.Record(false, "", "x1=0.5", "y=-7").Number}, ""))
	s.Record(false, "", "x1=0.6", "y=3")
	expect(t, pageOf(t, s), "6 trials: 1 complete, 2 failed, 1 lost, 1 pending, 1 retracted", "The best y is 3, from trial 6", "marked along the top", "(queued)")
}

func TestShownSettingsAreRight(t *testing.T) {
	s := studytest.Open(t, `parameters:
  beta: {type: ordinal, values: [0.9, 0.999, 0.99999]}
  nm: {type: float, low: 1550, high: 1550.01}
  lr: {type: float, low: 1e-9, high: 1, log: true}
`+minimizeY)
	s.Record(false, "", "beta=0.99999", "nm=1550.0036", "lr=1.25e-7", "y=1")
	s.Record(false, "", "beta=0.9", "nm=1550.00812345678912", "lr=0.123456789012", "y=2")
	expect(t, pageOf(t, s), "0.99999", "1550.0036", "1.25e-07", "1550.00812346", "0.123457", "!1550.00 ")
}

func TestALongStudyIsAbridged(t *testing.T) {
	s := measured(t, floats(2)+"objectives: {y: minimize, z: minimize}\nmethod: {surrogate: randomforest}", 6000, func(x space.Setting) []float64 {
		return []float64{x[0], 1 - x[0] + math.Round(x[1])}
	})
	source := pageOf(t, s)
	expect(t, source, "2000 of the 6000 results", "2000 of the 6000 trials", "5-fold", "These are 40 of the", "A random 1000 trials of each kind", "the best 60 and a random 240")
	if len(source) > 1_500_000 {
		t.Errorf("the page has %d bytes", len(source))
	}
}

func TestEqualStudiesGiveEqualBytes(t *testing.T) {
	const yaml = minimizeY + "noisy: true\nconstraints: [x1 + x2 + x3 == 1]"
	s, twin := measured(t, floats(3)+yaml, 12, bowl), measured(t, floats(3)+yaml, 12, bowl)
	live := New(s.Study, s.Forecaster())
	before := write(t, live, Additions{})
	for _, s := range []studytest.Study{s, twin} {
		s.Record(false, "", "x1=0.3", "x2=0.7", "x3=0", "y=0")
	}
	want := pageOf(t, twin)
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			var got strings.Builder
			if err := live.Write(t.Context(), &got, Additions{}); err != nil || got.String() != want || want == before {
				t.Errorf("the live page is not the fresh one: %v", err)
			}
		})
	}
	readers.Wait()
}

func TestNumbersKeepTheirDifferences(t *testing.T) {
	for want, values := range map[string][]float64{
		"43.0 37.2 5.0":                       {43, 37.2, 5},
		"0.3333 12.50 1.000×10⁻⁷":             {1. / 3, 12.5, 1e-7},
		"1000000.333 1000000.500 1000000.000": {1e6 + 1./3, 1e6 + 0.5, 1e6},
	} {
		var texts []string
		for _, v := range values {
			texts = append(texts, formatFor(values, 4)(v))
		}
		if got := strings.Join(texts, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSeveralForecastersGiveTheSamePage(t *testing.T) {
	t.Parallel()
	s := measured(t, floats(2)+minimizeY, 12, bowl)
	if write(t, New(s.Study, s.Forecaster()), Additions{}) != write(t, New(s.Study, s.Forecaster(), s.Forecaster(), s.Forecaster()), Additions{}) {
		t.Error("the pages differ")
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, trials := range []int{100, 1000, 100_000} {
		s := measured(b, floats(6)+minimizeY, trials, func(x space.Setting) []float64 { return []float64{bowl(x)[0] + math.Sin(5*x[1]*x[2])} })
		forecaster := s.Forecaster()
		b.Run(fmt.Sprint("fresh/", trials), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(float64(len(write(b, New(s.Study, forecaster), Additions{})))/1000, "kB")
			}
		})
		b.Run(fmt.Sprint("unchanged/", trials), func(b *testing.B) {
			live := New(s.Study, forecaster)
			write(b, live, Additions{})
			for b.Loop() {
				write(b, live, Additions{})
			}
		})
	}
}
