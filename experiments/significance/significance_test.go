package significance

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
)

// reference is what testdata/reference.py stores.
type reference struct {
	Wilcoxon []struct {
		X, Y                 []float64
		Statistic, P, Effect float64
	}
	Friedman []struct {
		Blocks                 [][]float64
		Ranks                  []float64
		Statistic, P, Critical float64
	}
	Holm   []struct{ Ps, Adjusted []float64 }
	Median []struct {
		N         int
		Low, High float64
	}
}

func load(t *testing.T) (r reference) {
	text, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(text, &r)
	}
	if err != nil || min(len(r.Wilcoxon), len(r.Friedman), len(r.Holm), len(r.Median)) == 0 {
		t.Fatalf("cases are missing: %v", err)
	}
	return r
}

func near(got, want []float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) })
}

func TestWilcoxonMatchesSciPy(t *testing.T) {
	for i, c := range load(t).Wilcoxon {
		got := Wilcoxon(c.X, c.Y)
		if want := []float64{c.Statistic, c.P, c.Effect}; !near([]float64{got.Statistic, got.P, got.Effect}, want) {
			t.Errorf("case %d, of %d pairs: got %+v, want %v", i, len(c.X), got, want)
		}
	}
}

func TestWilcoxonAtTheExtremes(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		x, y []float64
		want SignedRank
	}{
		{make([]float64, 60), make([]float64, 60), SignedRank{Equal: 60, P: 1}},
		// The infinite difference has rank 3, and the two that overflow are told apart.
		{
			[]float64{inf, inf, -1e308, -1.5e308}, []float64{inf, 0, 1e308, 1e308},
			SignedRank{Lower: 2, Equal: 1, Higher: 1, Statistic: 3, P: 1},
		},
	} {
		if got := Wilcoxon(c.x, c.y); got != c.want {
			t.Errorf("%v and %v: got %+v, want %+v", c.x, c.y, got, c.want)
		}
	}
}

func TestFewestPairs(t *testing.T) {
	for _, tests := range []int{1, 3, 21, 66, 1000} {
		var x []float64
		for len(x) == 0 || Wilcoxon(x, make([]float64, len(x))).P*float64(tests) > Level {
			x = append(x, float64(len(x)+1))
		}
		if got := FewestPairs(tests); got != len(x) {
			t.Errorf("%d tests: got %d, want %d", tests, got, len(x))
		}
	}
}

func TestFriedmanMatchesSciPy(t *testing.T) {
	for i, c := range load(t).Friedman {
		got := Friedman(c.Blocks)
		if !near(got.MeanRanks, c.Ranks) || !near([]float64{got.Statistic, got.P, got.CriticalDifference}, []float64{c.Statistic, c.P, c.Critical}) {
			t.Errorf("case %d: got %+v, want %v, %v, %v and %v", i, got, c.Ranks, c.Statistic, c.P, c.Critical)
		}
	}
}

func TestFriedmanTellsApart(t *testing.T) {
	if tied := Friedman([][]float64{{1, 1, 1}, {2, 2, 2}}); tied.P != 1 || tied.Statistic != 0 || tied.Differ(0, 2) {
		t.Errorf("blocks of equal values gave %+v", tied)
	}
	// Five blocks of three have a critical difference of 1.48.
	if ordered := Friedman(slices.Repeat([][]float64{{1, 2, 3}}, 5)); !ordered.Differ(0, 2) || ordered.Differ(0, 1) {
		t.Errorf("blocks that agree gave %+v", ordered)
	}
}

func TestHolmMatchesStatsmodels(t *testing.T) {
	for _, c := range load(t).Holm {
		if got := Holm(c.Ps); !near(got, c.Adjusted) {
			t.Errorf("%v: got %v, want %v", c.Ps, got, c.Adjusted)
		}
	}
}

func TestMedianBoundsMatchSciPysResamples(t *testing.T) {
	for _, c := range load(t).Median {
		low, high := MedianBounds(c.N)
		slack := float64(1 - c.N%2)
		for _, excess := range []float64{c.Low - float64(low), float64(high) - c.High} {
			if excess < 0 || excess > slack {
				t.Errorf("%d values: got %d to %d, want %v to %v", c.N, low, high, c.Low, c.High)
			}
		}
	}
}
