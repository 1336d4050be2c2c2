package loop_test

import (
	"errors"
	"math"
	"testing"

	"github.com/bolab-project/bolab"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/gp"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type objective func(x space.Setting) float64

var (
	square    = must(space.New(space.Float("x", 0, 1), space.Float("y", 0, 1)))
	braninBox = must(space.New(space.Float("x", -5, 10), space.Float("y", 0, 15)))
)

// branin is shifted to a minimum of 0.
func branin(s space.Setting) float64 {
	valley := s[1] - 5.1/(4*math.Pi*math.Pi)*s[0]*s[0] + 5/math.Pi*s[0] - 6
	return valley*valley + 10*(1-1/(8*math.Pi))*(math.Cos(s[0])+1)
}

func randomSearch() loop.Method { return loop.Method{Design: design.Random} }

func textbook() loop.Method { return loop.Method{Surrogate: gp.New(), Acquisition: acquisition.EI{}} }

func confidenceBound() loop.Method {
	return loop.Method{Surrogate: gp.New(), Acquisition: acquisition.UCB{Beta: 4}}
}

// forEachMethod runs a test on the default method and on two plain ones.
func forEachMethod(t *testing.T, test func(t *testing.T, method func() loop.Method)) {
	for name, method := range map[string]func() loop.Method{"default": bolab.DefaultMethod, "ei": textbook, "ucb": confidenceBound} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, method)
		})
	}
}

// advance asks and tells n times, or until the space is exhausted.
func advance(t *testing.T, l *loop.Loop, f objective, n int) *loop.Loop {
	t.Helper()
	for range n {
		next, err := l.Ask(t.Context())
		if errors.Is(err, loop.ErrExhausted) {
			break
		}
		if err == nil {
			err = l.Tell(next.Index, f(next.Setting))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return l
}

func run(t *testing.T, task loop.Task, method loop.Method, f objective, n int) *loop.Loop {
	t.Helper()
	return advance(t, must(loop.New(task, method)), f, n)
}

// typicalRegret is the geometric mean, over seeds, of Branin at the best trial of a run on f.
func typicalRegret(t *testing.T, method func() loop.Method, f objective, n int) float64 {
	t.Helper()
	const seeds, floor = 6, 1e-3
	sum := 0.0
	for seed := range core.Seed(seeds) {
		l := run(t, loop.Task{Space: braninBox, Seed: seed}, method(), f, n)
		sum += math.Log(max(branin(l.Trials()[l.Best()].Setting), floor))
	}
	return math.Exp(sum / seeds)
}

func keys(l *loop.Loop) []string {
	var all []string
	for _, trial := range l.Trials() {
		all = append(all, trial.Setting.Key())
	}
	return all
}

func distinct(l *loop.Loop) int {
	seen := map[string]bool{}
	for _, key := range keys(l) {
		seen[key] = true
	}
	return len(seen)
}

// leastGap returns the least distance between two trials in the plane.
func leastGap(trials []loop.Trial) float64 {
	least := math.Inf(1)
	for i, a := range trials {
		for _, b := range trials[:i] {
			least = min(least, math.Hypot(a.Setting[0]-b.Setting[0], a.Setting[1]-b.Setting[1]))
		}
	}
	return least
}

func result(value float64, setting ...float64) loop.Trial {
	return loop.Trial{Setting: setting, Status: core.Complete, Outcomes: []float64{value}}
}

func squared(x float64) float64 { return x * x }

// outcomes gives the objectives and then the constraints.
type outcomes func(x space.Setting) []float64

func single(f objective) outcomes {
	return func(x space.Setting) []float64 { return []float64{f(x)} }
}

// inRounds asks for a batch and then tells its results, again and again.
func inRounds(t *testing.T, l *loop.Loop, f outcomes, rounds, batch int) *loop.Loop {
	t.Helper()
	for range rounds {
		var asked []loop.Suggestion
		for range batch {
			asked = append(asked, must(l.Ask(t.Context())))
		}
		for _, next := range asked {
			if err := l.Tell(next.Index, f(next.Setting)...); err != nil {
				t.Fatal(err)
			}
		}
	}
	return l
}
