package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
)

func valuesOf(c Curve) (values []float64) {
	for _, e := range c {
		values = append(values, e.Value)
	}
	return values
}

func TestByProgress(t *testing.T) {
	costed := results.Problem{Cost: 0.7}
	for _, c := range []struct {
		axis        Axis
		unit        string
		steps       int
		first, last float64
	}{
		{ByProgress(known(30), known(30)), "evaluations", 30, 1, 30},
		{ByProgress(known(1000)), "evaluations", 100, 1, 1000},
		{ByProgress(costed), "cost", 100, 0.7 * 0.01, 0.7},
		{ByProgress(known(30), known(50)), Percent, 100, 1, 100},
		{ByProgress(known(7), results.Problem{Cost: 7}), Percent, 100, 1, 100},
	} {
		if xs := c.axis.Xs; c.axis.Unit != c.unit || len(xs) != c.steps || math.Abs(xs[0]-c.first) > 1e-15 || xs[len(xs)-1] != c.last {
			t.Errorf("got %+v", c)
		}
	}
}

func TestMedianCurve(t *testing.T) {
	r := replay(t, []results.Problem{maximised(3)}, histories{{{{none, none, 5}, {none, 2, 7}, {1, 4}}}})
	p := r.Problems[0]
	curve := MedianCurve(r, "a", p, ByProgress(p))
	if !math.IsNaN(curve[0].Value) || curve[1] != (Estimate{2, math.Inf(-1), 4}) || curve[2] != (Estimate{5, 4, 7}) {
		t.Errorf("got %v", curve)
	}
	clear(r.Runs("a", p.Name)[:2])
	last := MedianCurve(r, "a", p, ByProgress(p))[2]
	near(t, "with runs missing", []float64{last.Value, last.Low, last.High}, []float64{4, none, none})
}

func TestCurvesByTime(t *testing.T) {
	r := replay(t, []results.Problem{known(4)}, histories{{{{8, 4, 2, 1}}}, {{{9, 7, 5, 3}}}})
	p := r.Problems[0]
	axis := WallTime().Axis(r, p)
	near(t, "the wall time's ends", []float64{axis.Xs[0], axis.Xs[33], axis.Xs[99]}, []float64{1, 2, 8})
	clock := VirtualTime().Axis(r, p)
	near(t, "the clock's ends", []float64{clock.Xs[0], clock.Xs[33], clock.Xs[99]}, []float64{2, 4, 8})
	axis.Xs = []float64{1, 3, 4.5, 8}
	near(t, "the quick method", valuesOf(MedianCurve(r, "a", p, axis)), []float64{8, 2, 1})
	near(t, "the slow method", valuesOf(MedianCurve(r, "b", p, axis)), []float64{none, 9, 7, 3})
}

func TestSuiteCurvesEndAtTheRanking(t *testing.T) {
	r := replay(t, []results.Problem{known(2), known(4)}, histories{
		{{{4, 1}, {9, 1e-9}}, {{8, 4, 2, 1}, {5, 5}}},
		{{{4, 2}, {1, 1}}, {{none, 1, 1, 1}, {6, 6, 6, 6}}},
	})
	axis := ByProgress(r.Problems...)
	ranks, scores := RankCurves(r, axis), []Curve{ScoreCurve(r, "a", ScoreDesign(r), axis), ScoreCurve(r, "b", ScoreDesign(r), axis)}
	for m, s := range Rank(r) {
		near(t, s.Method, []float64{ranks[m][99].Value, scores[m][99].Value}, []float64{s.MeanRank, s.Score})
	}
	near(t, "halfway", []float64{scores[0][48].Value, scores[0][49].Value, ranks[0][49].Value}, []float64{none, math.Pow(4*9*4*5, 0.25), 1.625})
	// With two seeds, a resample is one or the other or both.
	near(t, "the interval", []float64{scores[0][99].Low, scores[0][99].High}, []float64{math.Sqrt(5 * Floor), 1})
}

func TestScoreIntervalIsTheBootstraps(t *testing.T) {
	var regrets []float64
	for k := range 40 {
		regrets = append(regrets, math.Exp(float64(k)/10))
	}
	r := replay(t, []results.Problem{known(1)}, histories{{endings(regrets...)}})
	// scipy.stats.bootstrap gives 1.59 and 2.31 for the logarithm.
	if e := ScoreCurve(r, "a", ScoreDesign(r), ByProgress(r.Problems...))[0]; math.Abs(math.Log(e.Low)-1.59) > 0.04 || math.Abs(math.Log(e.High)-2.31) > 0.04 {
		t.Errorf("got %v to %v", math.Log(e.Low), math.Log(e.High))
	}
}

func TestTargets(t *testing.T) {
	costed := known(0)
	costed.Cost = 5 // so that a third evaluation does not count
	r := replay(t, []results.Problem{maximised(3), costed, known(1)}, histories{
		{{{1, 8, 9}, {7, 7, 7}, {1, 2, 3}}, {{4, 1, 0}, {3, 2, 0}, {1, 1, 1}}, endings(1e-9, 1e-4, none)},
		{{{1, 1, 8}, {1}, {none}}, {{9, 9, 0}, {9, 8, 0}, {7, 7, 0}}, endings(none, none, none)},
	})
	var targets []Target
	for i, want := range [][]float64{{7, 2, 2, 3, 1, none, 9}, {2, 3, 4, 10.0 / 3, 0, none, none}, {Floor, 2, 1, 1.5, 0, none, none}} {
		targets = append(targets, TargetOn(r, r.Problems[i]))
		a, b := targets[i].Effort(0), targets[i].Effort(1)
		near(t, r.Problems[i].Name, []float64{targets[i].Level, float64(a.Reached), a.Median, a.Expected, float64(b.Reached), b.Median, b.Expected}, want)
	}
	near(t, "the shares", valuesOf(ReachedCurve(targets, 0, Axis{Unit: Percent, Xs: []float64{10, 50, 100}})), []float64{0, 200.0 / 9, 700.0 / 9})
}

func TestOverhead(t *testing.T) {
	r := replay(t, []results.Problem{known(3)}, histories{{{{1, 1, 1}, {1}}}})
	trials := r.Runs("a", "A")[0].Trials
	trials[0].Suggesting, trials[2].Suggesting, trials[2].Evaluating = 3, 7, 4
	o := OverheadOf(r, "a")
	near(t, "the overhead", []float64{o.Mean, o.Median, o.Percentile95, o.Longest, o.Share}, []float64{3, 2, 6.4, 7, 0.75})
	if axis, curves := OverheadCurves(r); !slices.Equal(axis.Xs, []float64{1, 2, 3}) || !slices.Equal(valuesOf(curves[0]), []float64{2, 1, 7}) {
		t.Errorf("got %v at %v", curves, axis.Xs)
	}
}
