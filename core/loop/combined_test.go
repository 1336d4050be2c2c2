package loop_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/search"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/optimizer"
	"github.com/bolab-project/bolab/plugins/randomforest"
)

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return values[rapid.IntRange(0, len(values)-1).Draw(t, label)]
}

// drawTask returns a task whose first parameter can be 1.
func drawTask(t *rapid.T) loop.Task {
	task := loop.Task{
		Objectives:  []loop.Objective{{Name: "a"}, {Name: "b", Maximize: true, Reference: oneOf(t, "reference", nil, new(0.0))}}[:oneOf(t, "objectives", 1, 2)],
		Constraints: []string{"c", "d"}[:oneOf(t, "constraints", 0, 1, 2)],
		Priors:      oneOf(t, "priors", nil, []loop.Prior{{Parameter: "x", Center: 1, Confidence: loop.High}}),
		Noisy:       oneOf(t, "noisy", false, true), Costs: oneOf(t, "costs", false, true),
		Initial: oneOf(t, "initial", 0, 3), Budget: oneOf(t, "budget", 0, 10), CostBudget: oneOf(t, "cost budget", 0.0, 60),
	}
	parameters := []space.Parameter{
		oneOf(t, "x", space.Float("x", 0, 2), space.Int("x", 0, 2), space.Choice("x", "p", "q", "r")),
		oneOf(t, "y", space.Float("y", 0, 1), space.Int("y", 0, 1)),
	}
	if parameters[0].Type != space.TypeChoice {
		parameters[1].When = oneOf(t, "condition", "", "x >= 1")
	}
	if task.Fidelity = oneOf(t, "fidelity", "", "epochs"); task.Fidelity != "" {
		parameters = append(parameters, oneOf(t, "epochs", epochs, space.LogFloat("epochs", 2, 27)))
	}
	task.Space = must(space.New(parameters...))
	if oneOf(t, "candidates", false, true) {
		var rows []space.Setting
		for i := range 6 {
			rows = append(rows, space.Setting{float64(i / 2), float64(i % 2), 27}[:len(parameters)])
		}
		task.Space = must(task.Space.Among(rows))
	}
	return task
}

// wanderer is an optimizer that chooses fidelities, and often repeats itself.
type wanderer struct{}

func (wanderer) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Fidelity, core.Constraints, core.Objectives}}
}

func (wanderer) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	rng, point := h.Seed.For("point", len(h.Records)).Rand(), make([]float64, len(h.Columns))
	for j := range point {
		point[j] = float64(rng.IntN(2))
	}
	return core.Proposal{Point: point}, nil
}

// drawMethod returns a maker of equal methods that suit the task.
func drawMethod(t *rapid.T, task loop.Task) func() loop.Method {
	objectives := len(task.Objectives)
	forest := randomforest.NewForest()
	forest.Trees = 4
	parts := oneOf(t, "parts",
		func() loop.Method { return bolab.DefaultMethodFor(objectives) },
		func() loop.Method { return bolab.DefaultMethodFor(5) },
		func() loop.Method { return loop.Method{Surrogate: forest, Acquisition: acquisition.Thompson{}} },
		func() loop.Method { return loop.Method{Surrogate: forest, Acquisition: acquisition.EI{}} },
		func() loop.Method { return loop.Method{Optimizer: optimizer.NewTPE()} },
		func() loop.Method { return loop.Method{Optimizer: wanderer{}} },
		confidenceBound, randomSearch,
	)
	if parts().Check(task.Shape()) != nil {
		parts = randomSearch
	}
	batch, kind := oneOf(t, "batch", "", loop.Believer, loop.Liar, loop.Conditioning), oneOf(t, "schedule", "", loop.Halving, loop.Hyperband, loop.Full)
	trust := oneOf(t, "trust region", false, true)
	return func() loop.Method {
		method := parts()
		for _, change := range []func(*loop.Method){
			func(m *loop.Method) { m.Search = search.Options{Samples: 16, Restarts: 1, Iterations: 2} },
			func(m *loop.Method) { m.Batch = batch }, func(m *loop.Method) { m.Schedule.Kind = kind },
			func(m *loop.Method) { m.TrustRegion = trust }, func(m *loop.Method) { m.CostAware = true },
		} {
			changed := method
			if change(&changed); changed.Check(task.Shape()) == nil {
				method = changed
			}
		}
		return method
	}
}

// drawEnding returns a function that gives a trial its results, and with them a cost.
func drawEnding(t *rapid.T, task loop.Task) func(loop.Trial) loop.Trial {
	scale, costScale := oneOf(t, "scale", 1, 1e300, 1e-300), oneOf(t, "cost scale", 1, 1e300, 1e-300)
	constraint := oneOf(t, "constraint",
		func(v float64) float64 { return v }, func(v float64) float64 { return max(v, 0) },
		func(float64) float64 { return 1 }, func(float64) float64 { return math.NaN() },
	)
	return func(trial loop.Trial) loop.Trial {
		phase := 0.0
		for _, v := range trial.Setting {
			if !math.IsNaN(v) {
				phase += v
			}
		}
		trial.Status, trial.Outcomes = core.Complete, nil
		for k := range task.Objectives {
			trial.Outcomes = append(trial.Outcomes, scale*math.Sin(phase+float64(k)))
		}
		for k := range task.Constraints {
			trial.Outcomes = append(trial.Outcomes, scale*constraint(math.Cos(2*phase+float64(k))))
		}
		if task.Costs {
			trial.Cost = costScale * (1 + phase)
		}
		return trial
	}
}

func resume(l *loop.Loop, task loop.Task, method loop.Method) *loop.Loop {
	twin := must(loop.New(task, method))
	for _, trial := range l.Trials() {
		must(twin.Add(trial))
	}
	return must(twin, twin.Restore(l.State()))
}

// Whatever is combined, a suggestion is legal and new, and a resumed loop that is also asked for its opinion makes the same.
func TestFeaturesCombine(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		task := drawTask(t)
		method, end := drawMethod(t, task), drawEnding(t, task)
		l := must(loop.New(task, method()))
		for range 14 {
			twin := resume(l, task, method())
			if best := must(twin.Recommend(t.Context())); best >= 0 && !l.Feasible(best) || twin.Best() != l.Best() || twin.Spent() != l.Spent() {
				t.Fatalf("trial %d is recommended, the best is %d or %d, and the cost %v or %v", best, l.Best(), twin.Best(), l.Spent(), twin.Spent())
			}
			if oneOf(t, "predict", false, true) {
				_, _ = twin.Predict(t.Context(), 0, nil) // often refused, which must change nothing either
			}
			within := oneOf(t, "within", task.Space, task.Space, task.Space, must(task.Space.Fix(0, 1)))
			next, err := l.AskWithin(t.Context(), within)
			again, errAgain := twin.AskWithin(t.Context(), within)
			if err != nil && (!errors.Is(err, loop.ErrExhausted) || task.Noisy || !isAllTried(l, within)) {
				t.Fatal(err)
			}
			if !errors.Is(errAgain, err) || next.Setting.Key() != again.Setting.Key() || next.Continues != again.Continues {
				t.Fatalf("the suggestion is %+v, but after a resume %+v (%v)", next, again, errAgain)
			}
			if err == nil {
				checkSuggestion(t, l, within, next, task.Noisy)
			}
			changeATrial(t, l, end)
		}
	})
}

func isAllTried(l *loop.Loop, within *space.Space) bool {
	if within.Dim() > 2 {
		within = must(within.Fix(2, 27))
	}
	return !math.IsInf(within.Combinations(), 1) && !slices.ContainsFunc(slices.Collect(within.All()), func(setting space.Setting) bool {
		return !slices.ContainsFunc(l.Trials(), func(trial loop.Trial) bool {
			return trial.Status != core.Withdrawn && trial.Setting[:2].Key() == setting[:2].Key()
		})
	})
}

func checkSuggestion(t *rapid.T, l *loop.Loop, within *space.Space, next loop.Suggestion, noisy bool) {
	for j, v := range must(within.Complete(next.Setting)) {
		if !math.IsNaN(v) && !within.Contains(j, v) || within.IsFixed(j) && v != 1 {
			t.Fatalf("%v is outside the space", next.Setting)
		}
	}
	isSame := func(other space.Setting) bool { return other[:2].Key() == next.Setting[:2].Key() }
	if rows := within.Candidates(); rows != nil && !slices.ContainsFunc(rows, isSame) {
		t.Fatalf("%v is no candidate", next.Setting)
	}
	for i, trial := range l.Trials()[:next.Index] {
		if !noisy && trial.Status != core.Withdrawn && trial.Setting.Key() == next.Setting.Key() {
			t.Fatalf("%v repeats trial %d", next.Setting, i)
		}
		if i == next.Continues && (!isSame(trial.Setting) || trial.Status != core.Complete || trial.Setting[2] >= next.Setting[2]) {
			t.Fatalf("%v continues %v", next.Setting, trial)
		}
	}
}

// changeATrial mostly completes the latest trial.
func changeATrial(t *rapid.T, l *loop.Loop, end func(loop.Trial) loop.Trial) {
	index := max(len(l.Trials())-oneOf(t, "age", 1, 1, 1, 1, 1, 2, 5), 0)
	trial := end(l.Trials()[index])
	trial.Status = oneOf(t, "status", core.Complete, core.Complete, core.Complete, core.Complete, core.Complete, core.Pending, core.Failed, core.Withdrawn)
	must(0, l.Update(index, trial))
}
