package loop_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
)

var (
	epochs    = space.Parameter{Name: "epochs", Type: space.TypeInt, Low: 1, High: 27, Log: true}
	curveTask = loop.Task{Space: must(space.New(space.Float("x", -5, 10), space.Float("y", 0, 15), epochs)), Fidelity: "epochs"}
)

// learningCurve falls to Branin, from a start that favours other settings.
func learningCurve(s space.Setting) []float64 {
	return []float64{branin(s) + (12-s[0])*(1/math.Sqrt(s[2])-1/math.Sqrt(27))}
}

func randomHalving() loop.Method {
	return loop.Method{Design: design.Random, Schedule: loop.Schedule{Kind: loop.Halving}}
}

func efforts(l *loop.Loop) map[float64]int {
	counts := map[float64]int{}
	for _, trial := range l.Trials() {
		counts[trial.Setting[len(trial.Setting)-1]]++
	}
	return counts
}

func TestHalvingPromotesTheBestThird(t *testing.T) {
	l := inRounds(t, must(loop.New(curveTask, randomHalving())), learningCurve, 120, 1)
	if n := efforts(l); n[1] != 81 || n[3] != 27 || n[9] != 9 || n[27] != 3 {
		t.Errorf("the trials by fidelity are %v", n)
	}
	for i, trial := range l.Trials() {
		from := l.Continues(i)
		if (from < 0) != (trial.Setting[2] == 1) {
			t.Fatalf("trial %d at %v continues %d", i, trial.Setting, from)
		}
		if from < 0 {
			continue
		}
		earlier := l.Trials()[from]
		rung := slices.DeleteFunc(slices.Clone(l.Trials()[:i]), func(other loop.Trial) bool { return other.Setting[2] != earlier.Setting[2] })
		better := slices.DeleteFunc(slices.Clone(rung), func(other loop.Trial) bool { return other.Outcomes[0] >= earlier.Outcomes[0] })
		if !slices.Equal(earlier.Setting[:2], trial.Setting[:2]) || trial.Setting[2] != 3*earlier.Setting[2] || len(better) >= len(rung)/3 {
			t.Errorf("%v follows %v, which %d of %d beat", trial.Setting, earlier.Setting, len(better), len(rung))
		}
	}
	if want := 81.0 + 27*2 + 9*6 + 3*18; l.Spent() != want {
		t.Errorf("spent %v, want %v", l.Spent(), want)
	}
	if best := l.Trials()[l.Best()]; best.Setting[2] != 27 {
		t.Errorf("the best trial is %v", best)
	}
}

func TestNothingIsPromotedTwiceOrAfterFailing(t *testing.T) {
	l := inRounds(t, must(loop.New(curveTask, bolab.DefaultMethod())), func(s space.Setting) []float64 {
		if s[2] == 9 {
			return []float64{math.NaN()}
		}
		return learningCurve(s)
	}, 10, 6)
	if distinct(l) != 60 {
		t.Errorf("%d of 60 trials are distinct", distinct(l))
	}
	for i, trial := range l.Trials() {
		if slices.ContainsFunc(l.Trials()[:i], func(e loop.Trial) bool {
			return e.Status == core.Failed && slices.Equal(e.Setting[:2], trial.Setting[:2])
		}) {
			t.Errorf("%v had failed before", trial.Setting)
		}
	}
}

func TestLowFidelitiesSaveCost(t *testing.T) {
	regret := func(kind loop.ScheduleKind, cost float64) float64 {
		const seeds = 3
		sum := 0.0
		for seed := range core.Seed(seeds) {
			task, method := curveTask, bolab.DefaultMethod()
			task.Seed, task.CostBudget, method.Schedule.Kind = seed, cost, kind
			l := must(loop.New(task, method))
			for l.Spent() < cost {
				inRounds(t, l, learningCurve, 1, 1)
			}
			sum += math.Log(max(branin(l.Trials()[l.Best()].Setting), 1e-3))
		}
		return math.Exp(sum / seeds)
	}
	if scheduled, full := regret("", 7*27), regret(loop.Full, 14*27); scheduled > full {
		t.Errorf("the regret is %v, and %v at full fidelity for twice the cost", scheduled, full)
	}
}

func TestAShortBudgetEndsAtFullFidelity(t *testing.T) {
	task := curveTask
	task.Budget = 8
	l := inRounds(t, must(loop.New(task, randomHalving())), learningCurve, 8, 1)
	if l.Best() != 7 || l.Trials()[7].Setting[2] != 27 || l.Continues(7) < 0 {
		t.Errorf("the last trial is %v, and the best is number %d", l.Trials()[7], l.Best())
	}
}

func TestABudgetInCostIsUsedUpAndEndsAtFullFidelity(t *testing.T) {
	for _, budget := range []float64{40, 50, 75, 100} {
		task := curveTask
		task.CostBudget = budget
		l := must(loop.New(task, bolab.DefaultMethod()))
		for l.Spent() < budget {
			inRounds(t, l, learningCurve, 1, 1)
		}
		if best := l.Trials()[l.Best()]; l.Spent() != budget || best.Setting[2] != 27 {
			t.Errorf("spent %v of %v, and the best trial is %v", l.Spent(), budget, best)
		}
	}
}

func TestASmallSpaceClimbsToTheTopBeforeItIsExhausted(t *testing.T) {
	task := loop.Task{Space: must(space.New(space.Int("n", 1, 4), epochs)), Fidelity: "epochs"}
	l := must(loop.New(task, randomHalving()))
	inRounds(t, l, func(s space.Setting) []float64 { return []float64{s[0]} }, 16, 1)
	if _, err := l.Ask(t.Context()); !errors.Is(err, loop.ErrExhausted) || distinct(l) != 16 {
		t.Errorf("after %d distinct trials the error is %v", distinct(l), err)
	}
}

func TestLowResultsDoNotExhaustTheHighestFidelity(t *testing.T) {
	task := loop.Task{Space: must(space.New(space.Int("n", 1, 2), epochs)), Fidelity: "epochs"}
	for kind, within := range map[loop.ScheduleKind]*space.Space{loop.Full: task.Space, loop.Halving: must(task.Space.Fix(1, 27))} {
		l := must(loop.New(task, loop.Method{Schedule: loop.Schedule{Kind: kind}}))
		must(l.Add(result(5, 1, 1)))
		must(l.Add(result(4, 2, 1)))
		for _, want := range []space.Setting{{2, 27}, {1, 27}, nil} {
			if next, err := l.AskWithin(t.Context(), within); !slices.Equal(next.Setting, want) || errors.Is(err, loop.ErrExhausted) != (want == nil) {
				t.Errorf("%s: got %v (%v), want %v", kind, next.Setting, err, want)
			}
		}
	}
}

func TestFixedValuesBindTheSchedule(t *testing.T) {
	l := inRounds(t, must(loop.New(curveTask, bolab.DefaultMethod())), learningCurve, 1, 9)
	for _, j := range []int{2, 2, 0, 0} {
		if next := must(l.AskWithin(t.Context(), must(curveTask.Space.Fix(j, 5)))); next.Setting[j] != 5 || next.Continues >= 0 {
			t.Errorf("with input %d fixed at 5 the suggestion is %+v", j, next)
		}
	}
}

func TestAnImportedResultHasNoCheckpointToContinue(t *testing.T) {
	l := must(loop.New(curveTask, randomHalving()))
	for x := range 3 {
		must(l.Add(result(float64(x), float64(x), 1, 1)))
	}
	if next := must(l.Ask(t.Context())); !slices.Equal(next.Setting, []float64{0, 1, 3}) || next.Continues != -1 || l.Spent() != 3 {
		t.Errorf("the suggestion is %+v, at a cost of %v", next, l.Spent())
	}
}

// promoter takes each trial straight to the highest fidelity, in turn.
type promoter struct{}

func (promoter) Traits() core.Traits { return core.Traits{Provides: []core.Capability{core.Fidelity}} }

func (promoter) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	return core.Proposal{Point: []float64{h.X.Row(h.X.Len() - 100)[0], 1}}, nil
}

func TestAnOptimizerCanContinueTheStartingPoints(t *testing.T) {
	// In this range, decoding changes the last bit of some values.
	task := loop.Task{Space: must(space.New(space.Float("x", 0.1, 0.7), epochs)), Fidelity: "epochs", Initial: 100}
	l := inRounds(t, must(loop.New(task, loop.Method{Optimizer: promoter{}})), func(s space.Setting) []float64 { return s[:1] }, 200, 1)
	if n := efforts(l); n[1] != 100 || n[27] != 100 || l.Spent() != 100*27 {
		t.Errorf("the trials by fidelity are %v, at a cost of %v", n, l.Spent())
	}
}

func TestRepeatsUnderNoiseReachFullFidelity(t *testing.T) {
	task := loop.Task{Space: must(space.New(space.Int("n", 1, 4), epochs)), Fidelity: "epochs", Noisy: true}
	for name, method := range map[string]loop.Method{"random": randomHalving(), "default": bolab.DefaultMethod()} {
		l := inRounds(t, must(loop.New(task, method)), func(s space.Setting) []float64 { return []float64{s[0] + 1/s[1]} }, 30, 1)
		if n := efforts(l); n[1] > 4 || n[27] < 30-3*4 {
			t.Errorf("%s: the trials by fidelity are %v", name, n)
		}
	}
}

func TestAPromotionDoesNotTakeThePriorsTurn(t *testing.T) {
	task := curveTask
	task.Initial, task.Priors = 3, []loop.Prior{{Parameter: "x", Center: 3}}
	if l := inRounds(t, must(loop.New(task, randomHalving())), learningCurve, 4, 1); l.Trials()[3].Setting[0] != 3 {
		t.Errorf("the trials are %v", l.Trials())
	}
}

func TestAnInfeasibleResultDoesNotOrderTheFeasible(t *testing.T) {
	task := curveTask
	task.Objectives, task.Constraints = bowlsTask.Objectives, []string{"c"}
	l := must(loop.New(task, randomHalving()))
	// The first is on the feasible front, and the second behind it.
	for x, outcomes := range [][]float64{{0, 9, -1}, {6, 6, -1}, {5, 5, -1}, {0, 8, 1}, {0, 7, 1}, {0, 6, 1}} {
		must(l.Add(loop.Trial{Setting: space.Setting{float64(x), 1, 1}, Status: core.Complete, Outcomes: outcomes}))
	}
	if first, second := must(l.Ask(t.Context())), must(l.Ask(t.Context())); first.Setting[0] != 0 || second.Setting[0] != 2 {
		t.Errorf("%v and %v are promoted", first.Setting, second.Setting)
	}
}

// stubborn always proposes one point, and counts its calls and the trials that are marked as its own.
type stubborn struct{ calls, marked int }

func (s *stubborn) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	s.calls, s.marked = s.calls+1, len(slices.DeleteFunc(slices.Clone(h.Records), func(r core.Record) bool { return !r.Proposed }))
	return core.Proposal{Point: make([]float64, len(h.Columns))}, nil
}

func TestAnOptimizerIsToldWhichTrialsItProposed(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*loop.Task, *loop.Method)
		imports int
	}{
		"repeats":    {change: func(task *loop.Task, _ *loop.Method) { task.Verbatim = true }},
		"priors":     {change: func(task *loop.Task, _ *loop.Method) { task.Priors = []loop.Prior{{Parameter: "x", Center: 3}} }},
		"promotions": {change: func(_ *loop.Task, m *loop.Method) { m.Schedule.Kind = loop.Halving }},
		"imports":    {change: func(_ *loop.Task, m *loop.Method) { m.Initial = 3 }, imports: 3},
	} {
		s := &stubborn{}
		task, method := curveTask, loop.Method{Optimizer: s}
		c.change(&task, &method)
		l := must(loop.New(task, method))
		for x := range c.imports {
			must(l.Add(result(1, float64(x), 1, 27)))
		}
		if inRounds(t, l, learningCurve, 12, 1); s.marked != s.calls-1 {
			t.Errorf("%s: %d of %d earlier proposals are marked", name, s.marked, s.calls-1)
		}
	}
}

// twoCurves has many ties, and a constraint that few meet.
func twoCurves(s space.Setting) []float64 {
	return []float64{math.Round(learningCurve(s)[0] / 10), math.Round(s[1]), math.Round(s[0] / 3)}
}

func TestHalvingPromotesByRankAsResultsChange(t *testing.T) {
	task := curveTask
	task.Objectives, task.Constraints = []loop.Objective{{Name: "a"}, {Name: "b"}}, []string{"c"}
	l := must(loop.New(task, randomHalving()))
	for i := range 300 {
		next := must(l.Ask(t.Context()))
		if next.Continues >= 0 {
			if want := firstInLine(l, next.Index, l.Trials()[next.Continues].Setting[2]); next.Continues != want {
				t.Fatalf("trial %d continues %d, not %d", i, next.Continues, want)
			}
		}
		must(0, l.Tell(next.Index, twoCurves(next.Setting)...))
		if earlier := l.Trials()[i/2]; i%20 == 0 {
			earlier.Outcomes = []float64{-1, earlier.Outcomes[1], 0}
			must(0, l.Update(i/2, earlier))
		}
	}
}

// firstInLine sorts afresh the trials at a fidelity that came before some trial, and returns the best that had not gone on.
func firstInLine(l *loop.Loop, before int, effort float64) int {
	var rung []int
	var merits [][]float64
	goneOn := map[int]bool{}
	for i, trial := range l.Trials()[:before] {
		if goneOn[l.Continues(i)] = true; trial.Setting[2] == effort {
			y := trial.Outcomes
			rung, merits = append(rung, i), append(merits, []float64{y[0], y[1], min(max(y[2], 0), 1)})
		}
	}
	var keys [][]float64
	for k, rank := range pareto.Ranks(merits) {
		if i := rung[k]; !goneOn[i] {
			keys = append(keys, []float64{max(l.Trials()[i].Outcomes[2], 0), float64(rank), float64(i)})
		}
	}
	return int(slices.MinFunc(keys, slices.Compare)[2])
}

// A loop keeps tallies of its rungs and of a listed space, which a resumed one makes anew.
func TestCorrectedRunGoesOnAsAResumedOne(t *testing.T) {
	epochs := curveTask.Space.Parameters()[2]
	for objectives := 1; objectives <= 2; objectives++ {
		task := curveTask
		task.Space = must(space.New(space.Int("x", -5, 10), space.Int("y", 0, 15), epochs))
		task.Objectives, task.Constraints = []loop.Objective{{Name: "a"}, {Name: "b"}}[:objectives], []string{"c"}
		outcomes := func(s space.Setting) []float64 { return twoCurves(s)[2-objectives:] }
		l, rng := must(loop.New(task, randomHalving())), task.Seed.Rand()
		for i := range 150 {
			resumed := must(loop.New(task, randomHalving()))
			for _, trial := range l.Trials() {
				must(resumed.Add(trial))
			}
			got, want := must(l.Ask(t.Context())), must(resumed.Ask(t.Context()))
			if !slices.Equal(got.Setting, want.Setting) || got.Continues != want.Continues {
				t.Fatalf("trial %d is %v, but %v after resuming", i, got.Setting, want.Setting)
			}
			must(0, l.Tell(i, outcomes(got.Setting)...))
			if k := rng.IntN(3 * (i + 1)); k <= i {
				trial := l.Trials()[k]
				trial.Status, trial.Outcomes = core.Status(rng.IntN(4)), outcomes(l.Trials()[rng.IntN(i+1)].Setting)
				must(0, l.Update(k, trial))
			}
		}
	}
}

func BenchmarkHalving(b *testing.B) {
	for objectives := 1; objectives <= 3; objectives++ {
		for _, trials := range []int{1000, 10_000, 100_000} {
			b.Run(fmt.Sprintf("objectives=%d/%d", objectives, trials), func(b *testing.B) {
				task := curveTask
				task.CostBudget, task.Objectives = 1e9, []loop.Objective{{Name: "a"}, {Name: "b"}, {Name: "c"}}[:objectives]
				for b.Loop() {
					l := must(loop.New(task, randomHalving()))
					for range trials {
						next := must(l.Ask(b.Context()))
						must(0, l.Tell(next.Index, append(learningCurve(next.Setting), next.Setting[:objectives-1]...)...))
					}
				}
				b.ReportMetric(b.Elapsed().Seconds()*1e6/float64(b.N*trials), "µs/trial")
			})
		}
	}
}
