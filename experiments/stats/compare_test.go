package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/experiments/results"
)

// histories holds the best value after each evaluation, by method, problem and seed. The methods are named "a", "b" and so on.
type histories [][][][]float64

// replay returns results in memory, in which method m takes m+1 seconds for a suggestion, and an evaluation costs 2.
func replay(t *testing.T, problems []results.Problem, h histories) *results.Results {
	lock := results.Lock{Problems: slices.Clone(problems), Seeds: results.Seeds{Count: len(h[0][0])}}
	for m := range h {
		lock.Methods = append(lock.Methods, results.Method{Name: string(rune('a' + m))})
		for i := range problems {
			lock.Problems[i].Name = string(rune('A' + i))
			lock.Series = append(lock.Series, results.Series{Method: lock.Methods[m].Name, Problem: lock.Problems[i].Name, ID: lock.Methods[m].Name + lock.Problems[i].Name})
		}
	}
	r, err := results.Folder(t.TempDir()).Load(t.Context(), lock)
	if err != nil {
		t.Fatal(err)
	}
	for s, series := range lock.Series {
		m, i := s/len(problems), s%len(problems)
		for k, bests := range h[m][i] {
			run := &results.Run{Spec: results.Spec{Cost: problems[i].Cost}}
			for n, best := range bests {
				spent := 2 * float64(n+1)
				run.Trials = append(run.Trials, results.Trial{Best: results.Number(best), Regret: results.Number(best), Suggesting: float64(m + 1), Spent: spent, Clock: spent})
			}
			r.Runs(series.Method, series.Problem)[k] = run
		}
	}
	return r
}

// endings returns runs of one evaluation each.
func endings(values ...float64) [][]float64 { return slices.Collect(slices.Chunk(values, 1)) }

func known(budget int) results.Problem {
	return results.Problem{Budget: budget, Objectives: []results.Objective{{}}, Optimum: new(0.0)}
}

func maximised(budget int) results.Problem {
	return results.Problem{Budget: budget, Objectives: []results.Objective{{Maximize: true}}}
}

// uniform returns results of the given shape in which every run ends at 1.
func uniform(t *testing.T, methods, problems, seeds int) *results.Results {
	runs := endings(slices.Repeat([]float64{1}, seeds)...)
	return replay(t, slices.Repeat([]results.Problem{known(1)}, problems), slices.Repeat(histories{slices.Repeat([][][]float64{runs}, problems)}, methods))
}

func TestBlocks(t *testing.T) {
	for _, c := range []struct {
		methods, problems, seeds int
		wilcoxon, friedman       Block
		enough                   bool
	}{
		{7, 3, 5, Seeds, Seeds, false}, {7, 3, 10, Seeds, Seeds, true}, {7, 20, 10, Seeds, Problems, true}, {7, 10, 30, Seeds, Problems, true},
		{3, 20, 1, Problems, Problems, true}, {12, 20, 10, Problems, Problems, true}, {3, 4, 4, Seeds, Problems, false},
	} {
		r := uniform(t, c.methods, c.problems, c.seeds)
		tests, sizes := Compare(r), map[Block]int{Seeds: c.seeds, Problems: c.problems}
		d, _ := Friedman(r)
		if tests.Block != c.wilcoxon || d.Block != c.friedman || tests.Enough() != c.enough || tests.Blocks != sizes[tests.Block] || d.Blocks != sizes[d.Block] {
			t.Errorf("%+v: got %+v and %+v", c, tests.Design, d)
		}
		if best, worst := tests.Places("b"); best != 1 || worst != c.methods {
			t.Errorf("equal methods have the places %d to %d", best, worst)
		}
	}
}

func TestCompare(t *testing.T) {
	a, b, c := endings(1e-9, 1, 2, 3, 4, 5, 6, 7, 8), endings(1e-5, 1.1, 1.7, 3.5, 4.1, 5.2, 5.5, 7.1, 8.8), endings(10, 11, 12, 13, 14, 15, 16, 17, 18)
	tests := Compare(replay(t, []results.Problem{known(1), known(1)}, histories{{a, a}, {b, b}, {c, c}}))
	// The expected values are SciPy's, from the logarithms of the floored regrets.
	ab, ba, ca := tests.Pair("a", "b"), tests.Pair("b", "a"), tests.Pair("c", "a")
	near(t, "a and b", []float64{ab.Statistic, ab.P, ab.Holm, ab.Effect, ab.Ratio * ba.Ratio, ab.Effect + ba.Effect}, []float64{12, 0.4609375, 0.4609375, 1.0 / 3, 1, 0})
	near(t, "c and a", []float64{ca.P, ca.Holm, ca.Effect, ca.Ratio}, []float64{2.0 / 512, 6.0 / 512, -1, math.Pow(17643225600/(40320*1e-3), 1.0/9)})
	if ab.Lower != 6 || ab.Equal != 1 || ba.Lower != 2 || !ab.Tie() || ca.Tie() {
		t.Errorf("got %+v and %+v", ab, ca)
	}
	for method, want := range map[string][2]int{"a": {1, 2}, "b": {1, 2}, "c": {3, 3}} {
		if best, worst := tests.Places(method); [2]int{best, worst} != want {
			t.Errorf("%s: got the places %d to %d, want %v", method, best, worst, want)
		}
	}
}

func TestMeasures(t *testing.T) {
	low, high, lacking := endings(1, 2, 3, 4, 5, 6), endings(2, 4, 6, 8, 10, 12), endings(none, 4, 6, 8, 10, 12)
	for _, c := range []struct {
		problems []results.Problem
		runs     histories
		measure  Measure
		effect   float64
	}{
		{[]results.Problem{maximised(1)}, histories{{low}, {high}}, FinalValue, -1},
		{[]results.Problem{maximised(1)}, histories{{lacking}, {endings(1, 6, 9, 12, 15, 18)}}, FinalValue, -1},
		{[]results.Problem{known(1)}, histories{{low}, {lacking}}, LogScore, 1},
		{[]results.Problem{known(1), maximised(1)}, histories{{low, high}, {high, low}}, MeanPlace, 1},
		// That both lack a value on one problem does not hide the other.
		{[]results.Problem{known(1), known(1)}, histories{{lacking, high}, {lacking, low}}, MeanPlace, -1},
	} {
		tests := Compare(replay(t, c.problems, c.runs))
		if p := tests.Pair("a", "b"); tests.Measure != c.measure || p.Effect != c.effect || p.Tie() || !math.IsNaN(p.Ratio) {
			t.Errorf("%v: got %+v and %+v", c.runs, tests.Design, p)
		}
	}
}

// A seed's luck is the same on all ten problems here. Counting its runs as ten
// blocks would find a difference between these equal methods half of the time.
func TestSharedLuckIsNoDifference(t *testing.T) {
	rng, r, found := core.Seed(1000).Rand(), uniform(t, 2, 10, 12), 0
	for range 400 {
		for _, m := range r.Methods {
			for k := range r.Seeds.Count {
				luck := rng.NormFloat64()
				for _, p := range r.Problems {
					r.Runs(m.Name, p.Name)[k].Trials[0].Regret = results.Number(math.Exp(luck + 0.1*rng.NormFloat64()))
				}
			}
		}
		if !Compare(r).Pair("a", "b").Tie() {
			found++
		}
	}
	if found < 5 || found > 32 {
		t.Errorf("%d of 400 experiments found a difference, where about 17 should", found)
	}
}
