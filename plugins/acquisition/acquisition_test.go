package acquisition

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/bolab-project/bolab/core"
)

// closedForms has the options that testdata/reference.py uses.
var closedForms = map[string]core.Acquisition{
	"ei":    EI{Margin: Margin{Xi: 0.125}},
	"logei": LogEI{Margin: Margin{Xi: 0.125}},
	"pi":    PI{Margin: Margin{Xi: 0.125}},
	"ucb":   UCB{Beta: 9},
}

// scoreAt returns a score and its derivatives by the mean and the deviation.
func scoreAt(t *testing.T, name string, mean, std float64) [3]float64 {
	t.Helper()
	plan, err := closedForms[name].Prepare(t.Context(), core.Situation{Objectives: []core.Objective{{Best: 0.25}}})
	if err != nil {
		t.Fatal(err)
	}
	predictions := []core.Prediction{{Mean: []float64{mean}, Std: []float64{std}}}
	scores, err := plan.Scorer.Score(t.Context(), predictions)
	if err == nil {
		err = scores.Check(predictions, true)
	}
	if err != nil {
		t.Fatalf("%s at mean %v, std %v: %v", name, mean, std, err)
	}
	return [3]float64{scores.Value[0], scores.Partials[0].Mean[0], scores.Partials[0].Std[0]}
}

func TestAgainstHighPrecision(t *testing.T) {
	text, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Name      string
		Mean, Std float64
		Want      [3]float64
	}
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		for i, got := range scoreAt(t, c.Name, c.Mean, c.Std) {
			// Beside a far larger score, the reference's differences lose a derivative.
			if math.Abs(got-c.Want[i]) > 2e-12*math.Abs(c.Want[i])+1e-100*math.Abs(c.Want[0]) {
				t.Errorf("%s at mean %v, std %v: number %d is %v, want %v", c.Name, c.Mean, c.Std, i, got, c.Want[i])
			}
		}
	}
}

func TestGradientsAgainstDifferences(t *testing.T) {
	const h = 1e-6
	for name := range closedForms {
		for _, mean := range []float64{-1, 0.1, 2, 9, 60} {
			got := scoreAt(t, name, mean, 0.7)
			want := []float64{
				(scoreAt(t, name, mean+h, 0.7)[0] - scoreAt(t, name, mean-h, 0.7)[0]) / (2 * h),
				(scoreAt(t, name, mean, 0.7+h)[0] - scoreAt(t, name, mean, 0.7-h)[0]) / (2 * h),
			}
			for i := range want {
				if math.Abs(got[i+1]-want[i]) > 1e-6*math.Abs(want[i]) {
					t.Errorf("%s at mean %v: derivative %d is %v, want %v", name, mean, i, got[i+1], want[i])
				}
			}
		}
	}
}

func TestTailsStayFiniteAndOrdered(t *testing.T) {
	for name := range closedForms {
		for _, std := range []float64{0, 5e-324, 1e-200, 1e-3, 1} {
			last := math.Inf(1)
			for _, mean := range []float64{-1, 0.5, 30, 37, 38, 50, 51, 1e4, 1e9} {
				score := scoreAt(t, name, mean, std)[0]
				if score >= last {
					t.Errorf("%s with std %v: mean %v scores %v, and a better one %v", name, std, mean, score, last)
				}
				last = score
			}
		}
	}
}
