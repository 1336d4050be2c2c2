package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestStudyPredictsFrost(t *testing.T) {
	t.Parallel()
	const noise = 1.0
	truth := func(x float64) float64 { return 4 * math.Sin(x) }
	rng, sheet := rand.New(rand.NewPCG(1, 2)), "x,low,double\n"
	for range 400 {
		x := 6 * rng.Float64()
		low := truth(x) + noise*rng.NormFloat64()
		sheet += fmt.Sprintln(x, ",", low, ",", 2*low)
	}
	for _, goal := range []string{"minimize", "maximize"} {
		// A method without a model borrows the default one.
		f := newStudyFolder(t, "parameters: {x: {type: float, low: 0, high: 6}}\noutcomes: [double]\nmethod: {optimizer: random}\nobjectives:\n  low: "+goal)
		f.write("past.csv", sheet)
		f.write("points.csv", "x\n1.5\n2.9\n3.5\n")
		f.do("import", "past.csv")
		doubled := f.records("predict", "points.csv", "--outcome=double")
		for i, r := range f.records("predict", "points.csv", "--below", -0.25) {
			want := truth(r.Parameters["x"].(float64))
			frost := distuv.Normal{Mu: want, Sigma: noise}.CDF(-0.25)
			if math.Abs(r.Mean-want) > 0.3 || math.Abs(r.Upper-r.Lower-2*1.96*noise) > 0.5 || math.Abs(r.Below-frost) > 0.07 {
				t.Errorf("%s: a measurement is %+v; want %v ± %v and %v", goal, r, want, 1.96*noise, frost)
			}
			if r.TrueUpper-r.TrueLower > 1 || math.Abs(r.TrueBelow-math.Round(frost)) > 0.01 || math.Abs(doubled[i].Mean-2*r.Mean) > 0.1 {
				t.Errorf("%s: the true value is %+v, and its double %v; want %v", goal, r, doubled[i].Mean, want)
			}
		}
	}
}

func TestNoisyStudyTellsLuckFromMerit(t *testing.T) {
	t.Parallel()
	f := newStudyFolder(t, "parameters: {x: {type: float, low: 0, high: 4}}\nobjectives: {y: maximize}\nnoisy: true")
	sheet := "x,y\n1,6.5\n"
	for x := range 5 {
		for _, deviation := range []float64{-2, -1, 0, 1, 2} {
			sheet += fmt.Sprintln(x, ",", float64(x)+deviation)
		}
	}
	f.write("past.csv", sheet)
	f.do("import", "past.csv")
	best := f.records("best")
	if len(best) != 2 || best[0].Best != "observed" || best[0].Trial != 1 || best[1].Best != "predicted" || best[1].Parameters["x"] != 4.0 {
		t.Fatalf("got %+v", best)
	}
	if best[1].TrueLower > 4 || best[1].TrueUpper < 4 {
		t.Errorf("the interval misses 4: %+v", best[1])
	}
}

// TestStudyOfRealTables drafts a study from four fifths of each table, and predicts the rest.
func TestStudyOfRealTables(t *testing.T) {
	t.Parallel()
	for name, objective := range map[string]string{
		"crossed_barrel": "toughness", "direct_arylation": "yield", "p3ht": "Conductivity (measured) (S/cm)", "perovskite": "Instability index",
	} {
		data, err := os.ReadFile(filepath.Join("../../../shared/data/lab", name+".csv"))
		if err != nil {
			t.Skip(err)
		}
		lines := strings.Split(strings.TrimSpace(string(data)), "\n")
		known, hidden := lines[:1:1], lines[:1:1]
		for i, line := range lines[1:] {
			if i%5 == 2 {
				hidden = append(hidden, line)
			} else {
				known = append(known, line)
			}
		}
		f := studyFolder{t, t.TempDir()}
		f.write("known.csv", strings.Join(known, "\n"))
		f.write("hidden.csv", strings.Join(hidden, "\n"))
		f.do("init", "--from=known.csv", "--maximize", objective)
		f.do("import", "known.csv")
		f.do("import", "hidden.csv", "--store=hidden.db")
		results, covered := f.records("trials", "--store=hidden.db"), 0
		for i, r := range f.records("predict", "hidden.csv") {
			if y := results[i].Outcomes[objective]; r.Lower <= y && y <= r.Upper {
				covered++
			}
		}
		t.Logf("%s: the intervals hold %d of %d results", name, covered, len(results))
		if len(results) != len(hidden)-1 || covered < len(results)*3/4 {
			t.Errorf("%s: too few", name)
		}
	}
}
