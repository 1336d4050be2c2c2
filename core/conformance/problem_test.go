package conformance

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// curve returns a problem of one number from 0 to 1, whose optimum is said to be 0.
func curve(f func(x float64, seed core.Seed) (float64, error), edits ...func(*Task)) func() Task {
	return func() Task {
		within, _ := space.New(space.Float("x", 0, 1))
		t := Task{Space: within, Objectives: []loop.Objective{{Name: "y"}}, Optimum: new(0.0)}
		t.Evaluate = func(_ context.Context, s space.Setting, seed core.Seed) ([]float64, string, error) {
			y, err := f(s[0], seed)
			return []float64{y}, "", err
		}
		for _, edit := range edits {
			edit(&t)
		}
		return t
	}
}

func line(x float64, _ core.Seed) (float64, error) { return x, nil }

func TestProblem(t *testing.T) {
	prove(t, Problem, []flaw[Task]{
		{name: "honest", part: curve(line)},
		{name: "noisy", part: curve(func(x float64, seed core.Seed) (float64, error) { return x - 5*seed.Rand().Float64(), nil })},
		{name: "failing in places", part: curve(func(x float64, _ core.Seed) (float64, error) { return math.Sqrt(x - 0.5), nil })},
		{name: "two settings", part: curve(line, func(t *Task) { t.Space, _ = space.New(space.Choice("x", "a", "b")) })},
		{"a panic", "declares a space", "panic: no", func() Task { panic("no") }},
		{"NaN", "evaluates", "y is NaN", curve(func(float64, core.Seed) (float64, error) { return math.NaN(), nil })},
		{"a missing objective", "evaluates", "has 1 values, want 2", curve(line, func(t *Task) { t.Objectives = append(t.Objectives, loop.Objective{Name: "z"}) })},
		{"an open range", "the ends of each range", "at [x=1]: refused", curve(func(x float64, _ core.Seed) (float64, error) { return x, failIf(x == 1) })},
		{"the wrong direction", "keeps to its optimum", "the optimum is 0", curve(line, func(t *Task) { t.Objectives[0].Maximize = true })},
		{"unseeded", "repeats after a restart", "the result", curve(func(x float64, _ core.Seed) (float64, error) { return x + rand.Float64(), nil })},
		{"a random declaration", "repeats after a restart", "declaration", curve(line, func(t *Task) { t.Optimum = new(-rand.Float64()) })},
		{"an error near the optimum", "a short run", "refused", curve(func(x float64, seed core.Seed) (float64, error) {
			if x < 0.02 && seed != 1 {
				return 0, errors.New("refused")
			}
			return x, nil
		})},
	})
}
