package conformance

import (
	"context"
	"fmt"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/search"
	"github.com/bolab-project/bolab/core/space"
)

// runs is the check that a part works in the method that build makes of it.
func runs[T any](build func(*session[T]) (loop.Method, error)) check[T] {
	return check[T]{
		name:     "a short run",
		expected: "a run to its end, with a failed trial and rounds of two",
		fix:      "allow for trials that have failed or are still pending, and for calls of every size",
		run: func(s *session[T]) error {
			method, err := build(s)
			if err != nil {
				return err
			}
			return shortRun(s.ctx, method, loop.Shape{})
		},
	}
}

// shortRun minimises a bowl in a mixed space, with a task of the given shape. One trial fails, and later ones overlap.
func shortRun(ctx context.Context, method loop.Method, shape loop.Shape) error {
	task, err := shortTask(shape)
	if err != nil {
		return err
	}
	method.Search = search.Options{Samples: 64, Restarts: 3, Iterations: 4}
	l, err := loop.New(task, method)
	if err != nil {
		return err
	}
	for _, size := range []int{1, 1, 1, 1, 1, 1, 1, 2, 2, 1} {
		var round []loop.Suggestion
		for range size {
			suggestion, err := l.Ask(ctx)
			if err != nil {
				return fmt.Errorf("suggestion %d: %w", len(l.Trials())+1, err)
			}
			round = append(round, suggestion)
		}
		for _, trial := range round {
			if err := l.Update(trial.Index, shortResult(trial, shape)); err != nil {
				return err
			}
		}
	}
	return nil
}

// shortTask gives a reference to only the second of several objectives.
func shortTask(shape loop.Shape) (task loop.Task, err error) {
	task = loop.Task{Seed: seed, Budget: 12, Verbatim: true}
	parameters := []space.Parameter{space.Float("x", -1, 1), space.Int("n", 1, 8), space.Choice("kind", "a", "b", "c")}
	if shape.Objectives > 1 {
		task.Objectives = []loop.Objective{{Name: "loss"}, {Name: "gain", Maximize: true, Reference: new(-0.5)}}
	}
	if shape.Constraints {
		task.Constraints = []string{"early", "left"}
	}
	if shape.Fidelity {
		epochs := space.Int("epochs", 1, 9)
		epochs.Log = true
		task.Fidelity, parameters = epochs.Name, append(parameters, epochs)
	}
	task.Space, err = space.New(parameters...)
	return task, err
}

// shortResult makes the first trials infeasible, and leaves one constraint unmeasured.
func shortResult(trial loop.Suggestion, shape loop.Shape) loop.Trial {
	const firstFeasible, unmeasured, failing = 3, 4, 6
	x := trial.Setting
	if trial.Index == failing {
		return loop.Trial{Setting: x, Status: core.Failed, Suggested: true}
	}
	values := []float64{x[0]*x[0] + math.Abs(x[1]-3)/8 + x[2]/4}
	if shape.Fidelity {
		values[0] += 1 / x[3]
	}
	if shape.Objectives > 1 {
		values = append(values, x[0])
	}
	if shape.Constraints {
		values = append(values, float64(firstFeasible-trial.Index), x[0]-0.8)
		if trial.Index == unmeasured {
			values[len(values)-1] = math.NaN()
		}
	}
	return loop.Trial{Setting: x, Status: core.Complete, Outcomes: values, Suggested: true}
}
