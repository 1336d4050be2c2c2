package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"

	"github.com/bolab-project/bolab/experiments/results"
)

const markup = `<b>a_b&c"</text><script>`

// experiment stores the same run for each of three seeds, with values as its best ones. Without values it failed.
func experiment(t *testing.T, optimum *float64, values ...float64) *results.Results {
	record, _ := json.Marshal(markup)
	series := results.Series{Method: markup, Problem: markup, ID: "id"}
	r, err := results.Folder(t.TempDir()).Load(t.Context(), results.Lock{
		Name: markup, Seeds: results.Seeds{Count: 3}, Series: []results.Series{series}, Methods: []results.Method{{Name: markup, Record: record}},
		Problems: []results.Problem{{
			Name: markup, Record: record, Budget: max(len(values), 1), Objectives: []results.Objective{{Name: markup}}, Optimum: optimum,
		}},
	})
	for seed := range 3 {
		run := &results.Run{Names: series, Seed: seed}
		for _, v := range values {
			run.Trials = append(run.Trials, results.Trial{Best: results.Number(v), Regret: results.Number(math.Abs(v))})
		}
		if len(values) == 0 {
			run.Ending, run.Failure = results.Failed, markup
		}
		err = errors.Join(err, r.Add(run))
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// texts returns the text in an XML file, which must be well formed.
func texts(t *testing.T, file string) (all []string) {
	for decoder := xml.NewDecoder(strings.NewReader(file)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return all
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			all = append(all, string(text))
		}
	}
}

func TestAnyResultsGiveASoundPage(t *testing.T) {
	unsound := regexp.MustCompile(`<b>|<script|NaN|Inf\b|src=|href=|url\(`)
	for _, values := range [][]float64{
		{9, 3, 0.01}, {}, {5}, {0, 0}, {math.NaN(), 2, 0}, {1e308, -1e308}, {1e308, 1e308}, {5e-324, 0}, {1e9 + 1e-6, 1e9}, {1e9 + 0.01, 1e9}, {3e-12, 1e-12},
	} {
		for _, optimum := range []*float64{nil, new(0.0)} {
			r := experiment(t, optimum, values...)
			if err := WriteExperiment(r); err != nil {
				t.Fatal(err)
			}
			page, _ := os.ReadFile(r.Folder.Path(results.ReportFile))
			figure, _ := os.ReadFile(r.Folder.Path(results.FigureFile))
			if found := unsound.Find(slices.Concat(page, figure)); found != nil {
				t.Errorf("%v gave %q", values, found)
			}
			words := texts(t, string(figure))
			if !slices.Contains(words, markup) || slices.Contains(words, "Regret") != (optimum != nil) {
				t.Errorf("%v gave a figure with the text %q", values, words)
			}
			if strings.Contains(string(page), "with seeds 0, 1, 2.") != (len(values) == 0) {
				t.Errorf("%v gave the wrong failed runs", values)
			}
		}
	}
}

func TestLongCurveKeepsItsEnds(t *testing.T) {
	values := make([]float64, 1000)
	for i := range values {
		values[i] = float64(1000 - i)
	}
	r := experiment(t, nil, values...)
	steps := stepsOf(r.Runs(markup, markup), r.Problems[0])
	if first, last := steps[0], steps[len(steps)-1]; len(steps) != maxSteps || first.evaluations != 1 || first.Median != 1000 || last.evaluations != 1000 || last.Median != 1 {
		t.Errorf("got %d steps from %v to %v", len(steps), first, last)
	}
}

func TestLogAxis(t *testing.T) {
	for _, c := range []struct {
		levels    []float64
		low, high float64
	}{
		{[]float64{30, 0.02}, 0.01, 100},
		{[]float64{30, 2, 0}, 0.1, 100},
		{[]float64{30, 1e-15}, 1e-7, 100},
		{[]float64{3e20, 1e-15}, 1e-3, 1e21},
		{[]float64{3e-12, 2e-14}, 1e-14, 1e-11},
	} {
		var a plot.Axis
		if setLog(&a, c.levels); a.Min != c.low || a.Max != c.high {
			t.Errorf("%v: got %v to %v, want %v to %v", c.levels, a.Min, a.Max, c.low, c.high)
		}
	}
}

func TestLinesDiffer(t *testing.T) {
	for i := range 28 {
		for k := range i {
			if a, b := styleOf(i).line, styleOf(k).line; a.Color == b.Color && slices.Equal(a.Dashes, b.Dashes) {
				t.Errorf("methods %d and %d look alike", i, k)
			}
		}
	}
}
