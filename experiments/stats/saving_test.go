package stats

import (
	"math"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
)

// decaying returns runs in which each evaluation multiplies a method's regret by
// its rate for that seed, from a start that depends on the seed.
func decaying(t *testing.T, budget int, rates map[string][]float64) *results.Results {
	lock := results.Lock{Seeds: results.Seeds{Count: 2}, Problems: []results.Problem{problem("p", false, new(0.0))}}
	lock.Problems[0].Budget = budget
	for name := range rates {
		lock.Methods = append(lock.Methods, results.Method{Name: name})
		lock.Series = append(lock.Series, results.Series{Method: name, Problem: "p", ID: name})
	}
	r, err := results.Folder(t.TempDir()).Load(t.Context(), lock)
	for _, series := range lock.Series {
		for seed, rate := range rates[series.Method] {
			run := &results.Run{Names: series, Seed: seed}
			for i := range budget {
				run.Trials = append(run.Trials, results.Trial{Regret: results.Number(float64(1000+seed) * math.Pow(rate, float64(i+1)))})
			}
			if err == nil {
				err = r.Add(run)
			}
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSavingUnderASmallBudgetIsARatioOfEvaluations(t *testing.T) {
	r := decaying(t, 20, map[string][]float64{"peer": {0.97, 0.97}, "fourfold": {0.88, 0.88}, "at once": {0.5, 0.5}})
	near(t, "savings", []float64{Saving(r, "fourfold", "peer").Value, Saving(r, "at once", "peer").Value}, []float64{20.0 / 5, 20.0 / 1})
}

func TestSaving(t *testing.T) {
	r := decaying(t, 200, map[string][]float64{"peer": {0.97, 0.97}, "fourfold": {math.Pow(0.97, 4.01), math.Pow(0.97, 4.01)}, "uneven": {0.97, 0.8}})
	for _, c := range []struct {
		method, baseline string
		want             []float64
	}{
		{"peer", "peer", []float64{1, 1, 1}},
		{"fourfold", "peer", []float64{4, 4, 4}},
		{"peer", "fourfold", []float64{0.25, 0.25, 0.25}},
		{"uneven", "peer", []float64{100.0 / 25, 1, 100.0 / 14}},
	} {
		got := Saving(r, c.method, c.baseline)
		near(t, c.method+" over "+c.baseline, []float64{got.Value, got.Low, got.High}, c.want)
	}
}

// Each method halves a regret of 64 with every evaluation, at its own price.
func TestABudgetInCostComparesByCost(t *testing.T) {
	p := problem("p", false, new(0.0))
	p.Budget, p.Cost = 0, 10
	lock := results.Lock{Seeds: results.Seeds{Count: 1}, Problems: []results.Problem{p}}
	prices := map[string]float64{"cheap": 1, "dear": 4, "too dear": 11}
	for _, name := range []string{"cheap", "dear", "too dear"} {
		lock.Methods = append(lock.Methods, results.Method{Name: name})
		lock.Series = append(lock.Series, results.Series{Method: name, Problem: "p", ID: name})
	}
	r, err := results.Folder(t.TempDir()).Load(t.Context(), lock)
	for _, series := range lock.Series {
		run := &results.Run{Names: series, Spec: results.Spec{Cost: p.Cost}}
		for regret := results.Number(32); run.Spec.Allows(len(run.Trials), run.Spent()); regret /= 2 {
			run.Trials = append(run.Trials, results.Trial{Best: regret, Regret: regret, Spent: run.Spent() + prices[series.Method]})
		}
		if err == nil {
			err = r.Add(run)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	// A trial that ends beyond the budget does not count.
	s := Summarize(r, p)
	near(t, "scores", []float64{s[0].Score, s[1].Score, s[2].Score}, []float64{64.0 / 1024, 16, none})
	near(t, "ranks", []float64{s[0].MeanRank, s[1].MeanRank, s[2].MeanRank, float64(s[2].Empty)}, []float64{1, 2, 3, 1})
	near(t, "saving", []float64{Saving(r, "cheap", "dear").Value}, []float64{4})
}
