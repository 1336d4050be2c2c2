package loop_test

import (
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

func sum(s space.Setting) (total float64) {
	for _, v := range s {
		total += v
	}
	return total
}

func TestSmallSpaceIsExhaustedUnlessNoisy(t *testing.T) {
	grid := must(space.New(space.Int("a", 1, 4), space.Choice("b", "w", "x", "y", "z")))
	for _, method := range []func() loop.Method{bolab.DefaultMethod, textbook, randomSearch} {
		l := run(t, loop.Task{Space: grid}, method(), sum, 20)
		if _, err := l.Ask(t.Context()); len(l.Trials()) != 16 || distinct(l) != 16 || !errors.Is(err, loop.ErrExhausted) {
			t.Errorf("made %d trials, %d distinct, and then got %v", len(l.Trials()), distinct(l), err)
		}
		if l := run(t, loop.Task{Space: grid, Noisy: true}, method(), sum, 20); len(l.Trials()) != 20 {
			t.Errorf("made %d noisy trials, want 20", len(l.Trials()))
		}
	}
}

func TestLargerSpaceIsExhaustedToTheLastSetting(t *testing.T) {
	l := run(t, loop.Task{Space: must(space.New(space.Int("a", 1, 50), space.Int("b", 1, 42)))}, randomSearch(), sum, 3000)
	if len(l.Trials()) != 2100 || distinct(l) != 2100 {
		t.Errorf("made %d trials, %d distinct", len(l.Trials()), distinct(l))
	}
}

func TestOptimumInACornerIsNotRepeated(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		l := run(t, loop.Task{Space: square}, method(), sum, 40)
		if best := l.Trials()[l.Best()]; leastGap(l.Trials()) < 1e-8 || best.Outcomes[0] != 0 {
			t.Errorf("two trials are %v apart, and the best is %v", leastGap(l.Trials()), best.Setting)
		}
	})
}

func TestOptimumAtTheTopOfALogRangeIsExact(t *testing.T) {
	task := loop.Task{Space: must(space.New(space.LogFloat("rate", 1e-4, 0.1))), Objectives: []loop.Objective{{Maximize: true}}}
	l := run(t, task, bolab.DefaultMethod(), sum, 12)
	if got := l.Trials()[l.Best()].Setting[0]; got != 0.1 {
		t.Errorf("the best rate is %v", got)
	}
}

func TestSpreadsOutWithNothingToLearn(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		constant := run(t, loop.Task{Space: square}, method(), func(space.Setting) float64 { return 7 }, 11)
		empty, single := must(loop.New(loop.Task{Space: square}, method())), must(loop.New(loop.Task{Space: square}, method()))
		must(single.Add(result(1, 0.5, 0.5)))
		for range 11 {
			must(empty.Ask(t.Context()))
			must(single.Ask(t.Context()))
		}
		for name, l := range map[string]*loop.Loop{"a constant": constant, "no result": empty, "one result": single} {
			if gap := leastGap(l.Trials()); !(gap > 0.1) {
				t.Errorf("with %s two points are %v apart", name, gap)
			}
		}
	})
}

func TestCopesWithCoincidingPoints(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		for _, apart := range []float64{1e-12, 0} {
			l := must(loop.New(loop.Task{Space: square}, method()))
			for i := range 30 {
				must(l.Add(result(float64(i%7), 0.5+float64(i)*apart, 0.5)))
			}
			if next := must(l.Ask(t.Context())); !(math.Hypot(next.Setting[0]-0.5, next.Setting[1]-0.5) > 0.01) {
				t.Errorf("after points %v apart came %v", apart, next.Setting)
			}
		}
	})
}

func TestScaleOfTheObjectiveDoesNotMatter(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		plain := typicalRegret(t, method, branin, 25)
		for _, c := range [][2]float64{{1e-12, 0}, {1e12, 0}, {1, 1e9}, {1e300, 0}, {1e-300, 0}} {
			got := typicalRegret(t, method, func(s space.Setting) float64 { return c[0]*branin(s) + c[1] }, 25)
			if got > 3*plain || got < plain/3 {
				t.Errorf("%g·f + %g has regret %.3g, and f has %.3g", c[0], c[1], got, plain)
			}
		}
	})
}

func TestHugeValuesOnPartOfTheBox(t *testing.T) {
	for _, huge := range []float64{1e10, 1e300} {
		cliff := func(s space.Setting) float64 {
			if s[1] > 13.5 {
				return huge
			}
			return branin(s)
		}
		if got, random := typicalRegret(t, bolab.DefaultMethod, cliff, 40), typicalRegret(t, randomSearch, cliff, 40); got > random/20 {
			t.Errorf("with %g the regret is %.3g, and that of random search %.3g", huge, got, random)
		}
	}
}

func TestLearnsToAvoidFailures(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		// Half of the square fails, and the objective slopes towards that half.
		f := func(s space.Setting) float64 {
			if s[0] > 0.5 {
				return []float64{math.NaN(), math.Inf(-1)}[int(s[1]*1000)%2]
			}
			return squared(s[0]-0.4) + squared(s[1]-0.3)
		}
		const seeds, n, from = 5, 40, 10
		failed := 0.0
		for seed := range core.Seed(seeds) {
			l := run(t, loop.Task{Space: square, Seed: seed}, method(), f, n)
			for _, trial := range l.Trials()[from:] {
				if trial.Status == core.Failed {
					failed += 1.0 / (seeds * (n - from))
				}
			}
			if best := l.Trials()[l.Best()]; best.Setting[0] > 0.5 || best.Outcomes[0] > 1e-3 {
				t.Errorf("seed %d: the best trial is %+v", seed, best)
			}
		}
		if failed > 0.2 {
			t.Errorf("%.2f of the later trials failed, against 0.5 at random", failed)
		}
	})
}

func TestMaximisingIsMinimisingTheOpposite(t *testing.T) {
	forEachMethod(t, func(t *testing.T, method func() loop.Method) {
		down := run(t, loop.Task{Space: braninBox}, method(), branin, 20)
		task := loop.Task{Space: braninBox, Objectives: []loop.Objective{{Maximize: true}}}
		up := run(t, task, method(), func(s space.Setting) float64 { return -branin(s) }, 20)
		if !slices.Equal(keys(up), keys(down)) || up.Trials()[up.Best()].Outcomes[0] != -down.Trials()[down.Best()].Outcomes[0] {
			t.Error("the runs differ")
		}
	})
}

func TestSuggestionsObeyConstraints(t *testing.T) {
	for _, c := range []struct {
		part       space.Parameter
		expression string
		low, high  float64
	}{
		{space.Int("", 0, 30), "a + b + c <= 10", 0, 10},
		{space.Float("", 0, 1), "a + b + c + d + e + f + g + h + i + j <= 1", 0, 1},
		{space.Float("", 0, 1), "a + b + c + d + e == 1", 1 - 1e-12, 1 + 1e-12},
		{space.Stepped("", 0, 100, 0.5), "a + b + c + d + e == 100", 100, 100},
	} {
		var parts []space.Parameter
		for _, letter := range c.expression {
			if c.part.Name = string(letter); letter >= 'a' {
				parts = append(parts, c.part)
			}
		}
		// The best blend has three parts of a to one of b, and nothing else.
		f := func(s space.Setting) float64 { return squared(s[0]/c.high-0.75) + squared(s[1]/c.high-0.25) }
		l := run(t, loop.Task{Space: must(must(space.New(parts...)).Constrain(c.expression))}, bolab.DefaultMethod(), f, 35)
		for _, trial := range l.Trials() {
			if total := sum(trial.Setting); total < c.low || total > c.high {
				t.Fatalf("%s: %v sums to %v", c.expression, trial.Setting, total)
			}
		}
		if best := l.Trials()[l.Best()]; best.Outcomes[0] > 0.006 || distinct(l) != 35 {
			t.Errorf("%s: the best of %d distinct trials is %+v", c.expression, distinct(l), best)
		}
	}
}

func TestConditionalParameter(t *testing.T) {
	momentum := space.Float("momentum", 0, 1)
	momentum.When = `solver == "sgd"`
	s := must(space.New(space.Choice("solver", "adam", "sgd"), space.Float("rate", 0, 1), momentum))
	f := func(s space.Setting) float64 {
		if (s[0] == 0) != math.IsNaN(s[2]) {
			t.Errorf("the setting is %v", s)
		}
		if s[0] == 0 {
			return 0.1 + squared(s[1]-0.3)
		}
		return squared(s[1]-0.4) + squared(s[2]-0.8)
	}
	l := run(t, loop.Task{Space: s}, bolab.DefaultMethod(), f, 30)
	if best := l.Trials()[l.Best()]; best.Outcomes[0] > 1e-3 {
		t.Errorf("the best trial is %+v", best)
	}
}

// summingTo returns n integers from 0 to high, whose sum is constrained.
func summingTo(n, high int, comparison string) *space.Space {
	var parameters []space.Parameter
	var names []string
	for i := range n {
		names = append(names, fmt.Sprint("n", i))
		parameters = append(parameters, space.Int(names[i], 0, high))
	}
	return must(must(space.New(parameters...)).Constrain(strings.Join(names, " + ") + comparison))
}

func TestExhaustsAwkwardSpacesNeitherEarlyNorLate(t *testing.T) {
	rare := space.Float("x", 0, 1)
	rare.When = "k == 7"
	for name, c := range map[string]struct {
		space        *space.Space
		budget, want int
	}{
		"5 of 100 switches":        {summingTo(100, 1, " == 5"), 6, 6},
		"a corner of a large grid": {summingTo(7, 9, " <= 2"), 40, 36},
		"a rare continuum":         {must(space.New(space.Int("k", 1, 60), rare)), 90, 90},
		"an equality":              {must(must(space.New(space.Int("k", 0, 3), space.Float("x", 0, 10))).Constrain("0.7*k + x == 4")), 9, 4},
	} {
		if l := run(t, loop.Task{Space: c.space}, loop.Method{}, func(space.Setting) float64 { return 0 }, c.budget); distinct(l) != c.want {
			t.Errorf("%s: made %d distinct trials, want %d", name, distinct(l), c.want)
		}
	}
}

func TestTrustRegionYieldsToConstraints(t *testing.T) {
	blend := must(must(space.New(space.Float("a", 0, 100), space.Float("b", 0, 100), space.Float("c", 0, 100))).Constrain("a + b + c == 100"))
	for seed := range core.Seed(4) {
		method := bolab.DefaultMethod()
		method.TrustRegion = true
		f := func(s space.Setting) float64 { return s[0] + 2*s[1] + 3*s[2] + 20*math.Sin(s[0]/9) }
		for _, trial := range run(t, loop.Task{Space: blend, Seed: seed}, method, f, 40).Trials() {
			if math.Abs(sum(trial.Setting)-100) > 1e-9 {
				t.Fatalf("%v sums to %v", trial.Setting, sum(trial.Setting))
			}
		}
	}
}

func TestFrequentPenaltiesDoNotEraseTheResults(t *testing.T) {
	for _, penalty := range []float64{1e30, math.MaxFloat64} {
		l := must(loop.New(loop.Task{Space: must(space.New(space.Float("x", 0, 2)))}, bolab.DefaultMethod()))
		for i := range 21 {
			trial := result(squared(float64(i)/10-0.33), float64(i)/10)
			if i >= 10 {
				trial.Outcomes[0] = penalty
			} else if penalty == math.MaxFloat64 {
				trial.Errors = []float64{1e-4}
			}
			must(l.Add(trial))
		}
		if x := must(l.Ask(t.Context())).Setting[0]; math.Abs(x-0.33) > 0.06 {
			t.Errorf("with a penalty of %g the suggestion is %v", penalty, x)
		}
	}
}

func TestStartTriesEveryValueOfAChoice(t *testing.T) {
	s := must(space.New(space.Choice("c", "a", "b", "c", "d"), space.Float("x", 0, 1)))
	for seed := range core.Seed(30) {
		tried := map[float64]bool{}
		for _, trial := range run(t, loop.Task{Space: s, Seed: seed}, textbook(), sum, 5).Trials() {
			tried[trial.Setting[0]] = true
		}
		if len(tried) != 4 {
			t.Errorf("seed %d tried the values %v", seed, tried)
		}
	}
}
