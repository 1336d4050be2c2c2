package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
)

var none = math.NaN()

// finals holds the last best value of each run by method, problem and seed. NaN is a run that failed with none.
type finals map[string][][]float64

func store(t *testing.T, problems []results.Problem, values finals) *results.Results {
	lock := results.Lock{Problems: problems}
	for method, byProblem := range values {
		lock.Methods, lock.Seeds.Count = append(lock.Methods, results.Method{Name: method}), len(byProblem[0])
		for _, p := range problems {
			lock.Series = append(lock.Series, results.Series{Method: method, Problem: p.Name, ID: method + p.Name})
		}
	}
	r, err := results.Folder(t.TempDir()).Load(t.Context(), lock)
	for i, series := range lock.Series {
		p := problems[i%len(problems)]
		for seed, best := range values[series.Method][i%len(problems)] {
			run := &results.Run{Names: series, Seed: seed, Ending: results.Failed}
			if !math.IsNaN(best) {
				trial := results.Trial{Best: results.Number(best), Regret: results.None(), Suggesting: 0.002}
				if p.Optimum != nil {
					trial.Regret = results.Number(math.Abs(best - *p.Optimum))
				}
				run.Ending, run.Trials = results.Exhausted, []results.Trial{trial}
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

func problem(name string, maximize bool, optimum *float64) results.Problem {
	return results.Problem{Name: name, Budget: 10, Objectives: []results.Objective{{Maximize: maximize}}, Optimum: optimum}
}

func near(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= 1e-12*math.Abs(b) }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestRanking(t *testing.T) {
	values := finals{
		"sharp":  {{0, 1e-9}, {90, 90}},
		"steady": {{0, 0.1}, {91, 99}},
		"broken": {{10, none}, {100, 0}},
	}
	for _, c := range []struct {
		optimum      *float64
		order        []string
		score, ranks []float64
	}{
		{new(100.0), []string{"sharp", "steady", "broken"}, []float64{0.1, math.Sqrt(0.03), none}, []float64{1.875, 1.625, 2.5}},
		// A score that covers only some problems does not decide the order.
		{nil, []string{"steady", "sharp", "broken"}, []float64{0.01, 0.001, none}, []float64{1.625, 1.875, 2.5}},
	} {
		ranking := Rank(store(t, []results.Problem{problem("low", false, new(0.0)), problem("high", true, c.optimum)}, values))
		for i, s := range ranking {
			if s.Method != c.order[i] || s.Runs != 4 || s.Failed != i/2 {
				t.Errorf("place %d: got %+v, want %s", i+1, s, c.order[i])
			}
			near(t, s.Method, []float64{s.Score, s.MeanRank, s.SecondsPerSuggestion}, []float64{c.score[i], c.ranks[i], 0.002})
		}
	}
}

// The expected values are those of numpy.quantile, scipy.stats.sem and scipy.stats.gmean.
func TestSummary(t *testing.T) {
	p := problem("p", true, new(10.0))
	s := Summarize(store(t, []results.Problem{p}, finals{"m": {{7, 1, 4, 9.5, 2, 8}}}), p)[0]
	near(t, "best", []float64{s.MeanBest, s.StandardError, s.Best.Low, s.Best.Median, s.Best.High}, []float64{5.25, 1.4008925726121901, 2.5, 5.5, 7.75})
	near(t, "regret", []float64{s.Score, s.Regret.Low, s.Regret.Median, s.Regret.High}, []float64{3.3019272488946263, 2.25, 4.5, 7.5})
}

func TestRunsWithoutAValueAreTheWorst(t *testing.T) {
	q := quartiles([]float64{none, 1, 2, 3}, false)
	near(t, "minimising", []float64{q.Low, q.Median, q.High}, []float64{1.75, 2.5, none})
	q = quartiles([]float64{none, 1, 2, 3}, true)
	near(t, "maximising", []float64{q.Low, q.Median, q.High}, []float64{none, 1.5, 2.25})
}

func TestExtremeValues(t *testing.T) {
	huge := []float64{1.5e308, -0.5e308}
	near(t, "huge", []float64{mean(huge), standardError(huge), score([]float64{1e308, 1e-3})}, []float64{0.5e308, 1e308, math.Sqrt(1e305)})
	if same := []float64{0.1, 0.1, 0.1}; mean(same) != 0.1 || standardError(same) != 0 || score(same) != 0.1 {
		t.Errorf("equal values gave %v, %v and %v", mean(same), standardError(same), score(same))
	}
}

func TestAHigherHypervolumeIsBetter(t *testing.T) {
	p := problem("p", false, nil)
	p.Objectives = append(p.Objectives, results.Objective{})
	if ranking := Rank(store(t, []results.Problem{p}, finals{"small": {{1}}, "large": {{2}}, "none": {{none}}})); ranking[0].Method != "large" || ranking[2].Method != "none" {
		t.Errorf("got %+v", ranking)
	}
}
