package loop_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

func TestResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		f := func(s space.Setting) float64 {
			if s[0] < -3 {
				return math.NaN()
			}
			return branin(s)
		}
		task := loop.Task{Space: braninBox, Seed: 3, Noisy: true}
		whole, resumed := must(loop.New(task, method())), must(loop.New(task, method()))
		for range 45 {
			advance(t, whole, f, 1)
			must(whole.Recommend(t.Context()))

			last := resumed
			resumed = must(loop.New(task, method()))
			for _, trial := range last.Trials() {
				must(resumed.Add(trial))
			}
			if err := resumed.Restore(last.State()); err != nil {
				t.Fatal(err)
			}
			advance(t, resumed, f, 1)
		}
		if !slices.Equal(keys(whole), keys(resumed)) {
			t.Error("the runs differ")
		}
	})
}

func TestMethodsShareStartingPoints(t *testing.T) {
	task := loop.Task{Space: square, Seed: 2, Initial: 4}
	a, b := keys(run(t, task, textbook(), sum, 5)), keys(run(t, task, randomSearch(), sum, 5))
	if !slices.Equal(a[:4], b[:4]) || a[4] == b[4] {
		t.Error("the runs do not share exactly their first four points")
	}
}

func TestBatchesSpreadOut(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		for _, batch := range []loop.Batch{loop.Believer, loop.Liar} {
			m := method()
			m.Batch = batch
			l := run(t, loop.Task{Space: braninBox}, m, branin, 8)
			for range 8 {
				must(l.Ask(t.Context()))
			}
			if gap := leastGap(l.Trials()[8:]); gap < 0.02 {
				t.Errorf("%s: two points of a batch are %v apart", batch, gap)
			}
		}
	})
}

func TestNoisyBatchesSpreadOut(t *testing.T) {
	for seed := range core.Seed(4) {
		rng := seed.Rand()
		noisyBowl := func(s space.Setting) float64 { return squared(s[0]-0.3) + s[1] + 0.1*rng.NormFloat64() }
		l := run(t, loop.Task{Space: square, Noisy: true, Seed: seed}, bolab.DefaultMethod(), noisyBowl, 30)
		for range 8 {
			must(l.Ask(t.Context()))
		}
		if gap := leastGap(l.Trials()[30:]); gap < 0.005 {
			t.Errorf("seed %d: two points of a batch are %v apart", seed, gap)
		}
	}
}

func TestAskWithinKeepsToIt(t *testing.T) {
	l := run(t, loop.Task{Space: braninBox}, bolab.DefaultMethod(), branin, 30)
	next := must(l.AskWithin(t.Context(), must(braninBox.Fix(0, 3.3))))
	if next.Setting[0] != 3.3 {
		t.Errorf("got %v", next.Setting)
	}
}

// faulty fails its fits while fault returns an error.
type faulty struct {
	core.Surrogate
	fault func() error
}

func (f faulty) Traits() core.Traits { return core.TraitsOf(f.Surrogate) }

func (f faulty) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	if err := f.fault(); err != nil {
		return core.Fit{}, err
	}
	return f.Surrogate.Fit(ctx, data)
}

func withFault(fault func() error) loop.Method {
	m := textbook()
	m.Surrogate = faulty{m.Surrogate, fault}
	return m
}

func TestAPartThatDiesOnceChangesNothing(t *testing.T) {
	calls := 0
	flaky := withFault(func() error {
		if calls++; calls%3 == 0 {
			return fmt.Errorf("gp %w", core.ErrUnavailable)
		}
		return nil
	})
	task := loop.Task{Space: braninBox}
	if !slices.Equal(keys(run(t, task, flaky, branin, 15)), keys(run(t, task, textbook(), branin, 15))) {
		t.Error("the runs differ")
	}
}

func TestAFailingMethodFallsBackOnlyIfAllowed(t *testing.T) {
	for _, fallback := range []bool{false, true} {
		broken := withFault(func() error { return fmt.Errorf("gp %w", core.ErrUnavailable) })
		l := run(t, loop.Task{Space: square, Fallback: fallback, Initial: 4}, broken, sum, 4)
		next, err := l.Ask(t.Context())
		if fallback && (err != nil || !next.FellBack || !strings.Contains(next.Note, "gp stopped answering")) {
			t.Errorf("with a fallback got %+v, %v", next, err)
		}
		if !fallback && (!errors.Is(err, core.ErrUnavailable) || len(l.Trials()) != 4) {
			t.Errorf("without a fallback got %v and %d trials", err, len(l.Trials()))
		}
	}
}

func TestBadResultsAreRefused(t *testing.T) {
	l := run(t, loop.Task{Space: square}, randomSearch(), sum, 1)
	pending := must(l.Ask(t.Context())).Index
	for name, err := range map[string]error{
		"an unknown trial": l.Tell(9, 1),
		"a second result":  l.Tell(0, 1),
		"two outcomes":     l.Tell(pending, 1, 2),
		"a short setting":  l.Update(0, result(1, 0.5)),
		"an infinite best": l.Update(0, result(math.Inf(-1), 0.5, 0.5)),
	} {
		if err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func TestRecommendationSeesThroughNoise(t *testing.T) {
	l, rng := must(loop.New(loop.Task{Space: square, Noisy: true}, bolab.DefaultMethod())), core.Seed(1).Rand()
	for range 150 {
		x := rng.Float64()
		must(l.Add(result(x+0.2*rng.NormFloat64(), x, rng.Float64())))
	}
	lucky := must(l.Add(result(-0.5, 0.3, 0.5)))
	if got := l.Trials()[must(l.Recommend(t.Context()))]; l.Best() != lucky || got.Setting[0] > 0.1 {
		t.Errorf("the best measurement is trial %d, and the recommendation %+v", l.Best(), got)
	}
}

func TestPredictionsAreCalibratedInTheUsersUnits(t *testing.T) {
	truth := func(s space.Setting) float64 { return 500 + 100*math.Sin(4*s[0]) + 50*s[1] }
	for _, maximize := range []bool{false, true} {
		task, rng := loop.Task{Space: square, Objectives: []loop.Objective{{Maximize: maximize}}}, core.Seed(1).Rand()
		l := must(loop.New(task, bolab.DefaultMethod()))
		var settings []space.Setting
		for i := range 600 {
			settings = append(settings, space.Setting{rng.Float64(), rng.Float64()})
			if i < 100 {
				must(l.Add(result(truth(settings[i])+10*rng.NormFloat64(), settings[i]...)))
			}
		}
		covered := 0
		for i, belief := range must(l.Predict(t.Context(), 0, settings[100:])).Beliefs {
			want, measured := truth(settings[100+i]), belief.Measured()
			low, high := measured.Quantile(0.05), measured.Quantile(0.95)
			if math.Abs(belief.Mean()-want) > 20 || math.Abs(measured.Below(low)-0.05) > 1e-9 {
				t.Fatalf("at %v the mean is %v, want %v; P(below %v) is %v", settings[100+i], belief.Mean(), want, low, measured.Below(low))
			}
			if y := want + 10*rng.NormFloat64(); low < y && y < high {
				covered++
			}
		}
		if covered < 410 || covered > 480 {
			t.Errorf("maximize %t: the 90%% interval covers %d of 500 measurements", maximize, covered)
		}
	}
}

func TestStandardErrorsWeighResults(t *testing.T) {
	l := must(loop.New(loop.Task{Space: square}, textbook()))
	for i := range 12 {
		trial := result(float64(i), float64(i)/11, 0.5)
		trial.Errors = []float64{0.01}
		if i == 6 {
			trial.Outcomes, trial.Errors = []float64{-20}, []float64{50}
		}
		must(l.Add(trial))
	}
	if mean := must(l.Predict(t.Context(), 0, []space.Setting{{6.0 / 11, 0.5}})).Beliefs[0].Mean(); math.Abs(mean-6) > 0.2 {
		t.Errorf("the mean at the doubtful result is %v, want 6", mean)
	}
}

func TestTrustRegionClosesInAndThenStartsAgain(t *testing.T) {
	method := textbook()
	method.TrustRegion = true
	bowl := func(s space.Setting) float64 { return squared(s[0]-0.3) + squared(s[1]-0.6) }
	trials := run(t, loop.Task{Space: square}, method, bowl, 50).Trials()
	// Once the bowl is found, every four trials halve the side: seven times from 0.8 to a restart.
	for i, trial := range trials[24:33] {
		if trial.Outcomes[0] > 0.1*0.1 {
			t.Errorf("trial %d is far from the best, at %v", 24+i, trial.Setting)
		}
	}
	if !slices.ContainsFunc(trials[33:], func(trial loop.Trial) bool { return trial.Outcomes[0] > 0.3*0.3 }) {
		t.Error("the search never started again")
	}
}

func TestBestFollowsCorrections(t *testing.T) {
	l := must(loop.New(loop.Task{Space: square}, randomSearch()))
	for _, value := range []float64{3, 1, 2, 2} {
		must(l.Add(result(value, value/4, 0)))
	}
	for _, c := range []struct {
		index int
		trial loop.Trial
		want  int
	}{{1, result(5, 0, 0), 2}, {0, result(2, 0, 1), 0}, {0, loop.Trial{Setting: space.Setting{0, 1}, Status: core.Withdrawn}, 2}} {
		if err := l.Update(c.index, c.trial); err != nil || l.Best() != c.want {
			t.Errorf("after trial %d became %v the best is %d, want %d (%v)", c.index, c.trial, l.Best(), c.want, err)
		}
	}
}

// roundedGain is a gain that is highest at the best mean, and slightly negative wherever it should be 0.
type roundedGain struct{}

func (roundedGain) Prepare(context.Context, core.Situation) (core.Plan, error) {
	gain := func(mean, _ float64) (_, _, _ float64) { return max(-mean/100, -1e-17), 0, 0 }
	return core.Plan{Scorer: core.Formula(gain), Scale: core.Positive}, nil
}

func TestRoundingBelowZeroIsNoLogarithm(t *testing.T) {
	l := run(t, loop.Task{Space: square}, loop.Method{Surrogate: textbook().Surrogate, Acquisition: roundedGain{}}, sum, 10)
	if best := l.Trials()[l.Best()]; best.Outcomes[0] > 0.05 {
		t.Errorf("the best trial is %+v", best)
	}
}
