package conformance

import (
	"context"
	"fmt"
	"math"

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
			return shortRun(s.ctx, method)
		},
	}
}

// shortRun minimises a bowl in a mixed space. One trial fails, and later ones overlap.
func shortRun(ctx context.Context, method loop.Method) error {
	const budget, failing = 12, 6
	within, err := space.New(space.Float("x", -1, 1), space.Int("n", 1, 8), space.Choice("kind", "a", "b", "c"))
	if err != nil {
		return err
	}
	method.Search = search.Options{Samples: 64, Restarts: 3, Iterations: 4}
	l, err := loop.New(loop.Task{Space: within, Seed: seed, Budget: budget, Verbatim: true}, method)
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
			x := trial.Setting
			value := x[0]*x[0] + math.Abs(x[1]-3)/8 + x[2]/4
			if trial.Index == failing {
				value = math.NaN()
			}
			if err := l.Tell(trial.Index, value); err != nil {
				return err
			}
		}
	}
	return nil
}
