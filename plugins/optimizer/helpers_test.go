package optimizer

import (
	"errors"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func square() *space.Space { return must(space.New(space.Float("x", 0, 1), space.Float("y", 0, 1))) }

func when(condition string, p space.Parameter) space.Parameter {
	p.When = condition
	return p
}

// objective returns a setting's outcomes, or nil if the trial fails.
type objective func(x []float64) []float64

// run makes count trials, or as many as the space has. A nil optimizer is random search.
func run(t *testing.T, task loop.Task, optimizer core.Optimizer, count int, f objective) *loop.Loop {
	t.Helper()
	method := loop.Method{Optimizer: optimizer}
	if optimizer == nil {
		method.Design = "random"
	}
	l := must(loop.New(task, method))
	for range count {
		next, err := l.Ask(t.Context())
		if errors.Is(err, loop.ErrExhausted) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		trial := loop.Trial{Setting: next.Setting, Status: core.Complete, Outcomes: f(next.Setting), Suggested: true}
		if trial.Outcomes == nil {
			trial.Status = core.Failed
		}
		if err := l.Update(next.Index, trial); err != nil {
			t.Fatal(err)
		}
	}
	return l
}

// meanOver averages a measure of a run over ten seeds.
func meanOver(t *testing.T, task loop.Task, optimizer core.Optimizer, count int, f objective, measure func(*loop.Loop) float64) (mean float64) {
	t.Helper()
	for task.Seed = 1000; task.Seed < 1010; task.Seed++ {
		mean += measure(run(t, task, optimizer, count, f)) / 10
	}
	return mean
}

func bestValue(l *loop.Loop) float64 { return l.Trials()[l.Best()].Outcomes[0] }
