package bolab_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// campaign is a run of the default method that maximises something over a unit box.
type campaign struct {
	*loop.Loop
	t     *testing.T
	space *space.Space
	rng   *rand.Rand
}

func unitBox(names ...string) *space.Space {
	var parameters []space.Parameter
	for _, name := range names {
		parameters = append(parameters, space.Float(name, 0, 1))
	}
	return orPanic(space.New(parameters...))
}

// medianOver returns the median of what some seeded campaigns give.
func medianOver(t *testing.T, within *space.Space, noisy bool, run func(campaign) float64) float64 {
	var results []float64
	for seed := range core.Seed(7) {
		task := loop.Task{Space: within, Objectives: []loop.Objective{{Maximize: true}}, Noisy: noisy, Seed: seed}
		results = append(results, run(campaign{orPanic(loop.New(task, bolab.DefaultMethod())), t, within, seed.Rand()}))
	}
	slices.Sort(results)
	return results[len(results)/2]
}

// run makes some trials, and returns their settings.
func (c campaign) run(within *space.Space, count int, measure func(index int, x space.Setting) float64) (tried []space.Setting) {
	for range count {
		suggestion := orPanic(c.AskWithin(c.t.Context(), within))
		if err := c.Tell(suggestion.Index, measure(suggestion.Index, suggestion.Setting)); err != nil {
			c.t.Fatal(err)
		}
		tried = append(tried, suggestion.Setting)
	}
	return tried
}

// yield has one smooth peak of 100 in its first three inputs.
func yield(x space.Setting) float64 {
	return 100 * math.Exp(-3*(square(x[0]-0.7)+square(x[1]-0.35)+square(x[2]-0.6)))
}

func square(v float64) float64 { return v * v }

func shortfalls(tried []space.Setting) (sorted []float64) {
	for _, x := range tried {
		sorted = append(sorted, 100-yield(x))
	}
	slices.Sort(sorted)
	return sorted
}

func TestWrongReadingsDoNotRuinAStudy(t *testing.T) {
	for name, factor := range map[string]func(index int, rng *rand.Rand) float64{
		"a tenth":   func(index int, _ *rand.Rand) float64 { return map[bool]float64{true: 0.1, false: 1}[index == 7] },
		"ten times": func(index int, _ *rand.Rand) float64 { return map[bool]float64{true: 10, false: 1}[index == 7] },
		"collapses": func(_ int, rng *rand.Rand) float64 { return math.Ceil(rng.Float64() - 0.12) },
	} {
		for _, noise := range []float64{0, 1} {
			regret := medianOver(t, unitBox("a", "b", "c"), noise > 0, func(c campaign) float64 {
				return shortfalls(c.run(c.space, 32, func(index int, x space.Setting) float64 {
					return (yield(x) + noise*c.rng.NormFloat64()) * factor(index, c.rng)
				}))[0]
			})
			if regret > 0.5 {
				t.Errorf("%s, noise %v: the median regret is %v", name, noise, regret)
			}
		}
	}
}

func TestASurprisingBestIsMeasuredAgainOnce(t *testing.T) {
	repeats := medianOver(t, unitBox("a", "b", "c"), true, func(c campaign) float64 {
		tried := c.run(c.space, 20, func(index int, x space.Setting) float64 {
			return yield(x) * map[bool]float64{true: 10, false: 1}[index == 12]
		})
		return float64(len(slices.DeleteFunc(tried[13:], func(x space.Setting) bool { return !slices.Equal(x, tried[12]) })))
	})
	if repeats != 1 {
		t.Errorf("it is repeated %v times", repeats)
	}
}

func TestTheIncumbentIsWithinReach(t *testing.T) {
	box := unitBox("a", "b", "c", "humidity")
	measure := func(_ int, x space.Setting) float64 { return yield(x) - 50*x[3] }
	dry, humid := orPanic(box.Fix(3, 0)), orPanic(box.Fix(3, 1))
	if got := medianOver(t, box, false, func(c campaign) float64 {
		c.run(dry, 18, measure)
		return shortfalls(c.run(humid, 12, measure))[4]
	}); got > 5 {
		t.Errorf("with a fixed value, the fifth best trial falls short by %v", got)
	}
	if got := medianOver(t, orPanic(box.Constrain("humidity >= 0.9")), false, func(c campaign) float64 {
		for range 18 {
			x := space.Setting{c.rng.Float64(), c.rng.Float64(), c.rng.Float64(), 0}
			orPanic(c.Add(loop.Trial{Setting: x, Status: core.Complete, Outcomes: []float64{measure(0, x)}}))
		}
		if c.Best() >= 0 || len(c.Front()) > 0 {
			t.Error("a trial that the space rules out is the best")
		}
		return shortfalls(c.run(c.space, 12, measure))[4]
	}); got > 5 {
		t.Errorf("after trials that a constraint rules out, the fifth best falls short by %v", got)
	}
}

func TestMostTrialsSucceedBesideARegionThatFails(t *testing.T) {
	var regrets []float64
	failures := medianOver(t, unitBox("size", "depth", "rate"), false, func(c campaign) (failures float64) {
		c.run(c.space, 40, func(_ int, x space.Setting) float64 {
			if x[0]+x[1] > 1.2 {
				failures++
				return math.NaN()
			}
			return 2*x[0] + x[1] - square(x[2]-0.7)
		})
		regrets = append(regrets, 2.2-c.Trials()[c.Best()].Outcomes[0])
		return failures
	})
	if slices.Sort(regrets); failures > 17 || regrets[len(regrets)/2] > 0.05 {
		t.Errorf("%v of 40 trials fail, and the regrets are %v", failures, regrets)
	}
}

func TestACorrectionIsLearnedFromAtOnce(t *testing.T) {
	const n, wrong = 100, 40
	for name, correct := range map[string]func(*loop.Trial){
		"an outcome":   func(trial *loop.Trial) { trial.Outcomes = []float64{yield(trial.Setting)} },
		"a setting":    func(trial *loop.Trial) { trial.Setting = space.Setting{0.7, 0.35, 0.6} },
		"a retraction": func(trial *loop.Trial) { trial.Status = core.Withdrawn },
	} {
		newLoop := func(trials []loop.Trial) *loop.Loop {
			method := bolab.DefaultMethod()
			method.Surrogate = builtinSurrogates()["gp"]
			l := orPanic(loop.New(loop.Task{Space: unitBox("a", "b", "c")}, method))
			for _, trial := range trials {
				orPanic(l.Add(trial))
			}
			return l
		}
		trials, rng := make([]loop.Trial, n), core.Seed(1).Rand()
		for i := range trials {
			x := space.Setting{rng.Float64(), rng.Float64(), rng.Float64()}
			trials[i] = loop.Trial{Setting: x, Status: core.Complete, Outcomes: []float64{yield(x)}}
		}
		trials[wrong].Outcomes[0] = 100
		l := newLoop(trials)
		for range 2 { // so that there are more results than were learned from
			suggestion := orPanic(l.Ask(t.Context()))
			orPanic(0, l.Tell(suggestion.Index, yield(suggestion.Setting)))
		}
		correct(&trials[wrong])
		orPanic(0, l.Update(wrong, trials[wrong]))
		fresh, resumed := newLoop(l.Trials()), newLoop(l.Trials())
		orPanic(0, resumed.Restore(l.State()))
		for _, l := range []*loop.Loop{fresh, l, resumed} {
			if orPanic(l.Ask(t.Context())); !slices.Equal(l.State(), fresh.State()) {
				t.Errorf("%s: the model is not that of a fresh fit", name)
			}
		}
	}
}

func TestTheSearchLeavesABasinThatIsUsedUp(t *testing.T) {
	// A slope leads to one corner, where nothing more can be gained.
	wasted := func(escape bool) (count int) {
		for seed := range core.Seed(5) {
			method := bolab.DefaultMethod()
			method.Escape = escape
			box := unitBox("a", "b", "c")
			c := campaign{orPanic(loop.New(loop.Task{Space: box, Seed: seed}, method)), t, box, nil}
			for _, x := range c.run(box, 36, func(_ int, x space.Setting) float64 { return math.Sqrt(max(x[0]+x[1]+x[2], 0.05)) })[20:] {
				if x[0]+x[1]+x[2] < 0.3 {
					count++
				}
			}
		}
		return count
	}
	if with, without := wasted(true), wasted(false); with > without*2/3 {
		t.Errorf("%d late trials are in the corner, and %d without escape", with, without)
	}
}

func TestATrustRegionIsNotCentredOnASlip(t *testing.T) {
	method, box := bolab.DefaultMethod(), unitBox("a", "b")
	method.TrustRegion = true
	c := campaign{orPanic(loop.New(loop.Task{Space: box}, method)), t, box, core.Seed(1).Rand()}
	loss := func(_ int, x space.Setting) float64 { return 1 + square(x[0]-0.8) + square(x[1]-0.8) }
	orPanic(c.Add(loop.Trial{Setting: space.Setting{0.1, 0.1}, Status: core.Complete, Outcomes: []float64{0.198}}))
	for range 13 {
		x := space.Setting{0.6 * c.rng.Float64(), 0.6 * c.rng.Float64()}
		orPanic(c.Add(loop.Trial{Setting: x, Status: core.Complete, Outcomes: []float64{loss(0, x)}}))
	}
	if tried := c.run(box, 15, loss); !slices.ContainsFunc(tried, func(x space.Setting) bool { return loss(0, x) < 1.01 }) {
		t.Errorf("it tried %v", tried)
	}
}
