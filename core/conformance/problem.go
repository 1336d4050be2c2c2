package conformance

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// Task is a problem that has declared itself.
type Task struct {
	Space      *space.Space
	Objectives []loop.Objective
	// Optimum is the best value of a single objective, or nil if it is unknown.
	Optimum *float64
	// Evaluate returns a value per objective, or else why the trial failed.
	Evaluate func(ctx context.Context, setting space.Setting, seed core.Seed) (values []float64, failure string, err error)
}

type (
	problemCheck   = check[Task]
	problemSession = session[Task]
)

// Problem checks a problem, in about 35 evaluations.
func Problem(ctx context.Context, subject Subject[Task]) iter.Seq[Result] {
	return runSuite(ctx, subject, guardTask, []problemCheck{
		{
			name: "declares a space", essential: true, run: declares,
			expected: "parameters that a study file could hold, and at least one objective",
			fix:      "mend the declaration",
		},
		{
			name: "evaluates", essential: true, run: evaluates,
			expected: "a finite value per objective, for at least one of 12 random settings",
			fix:      "return the values in the order of the objectives, and a failure only where a setting has no result",
		},
		{
			name: "the ends of each range", run: acceptsBounds,
			expected: "a result or a failed trial, not an error, at the lowest and the highest settings",
			fix:      "both bounds are legal values: narrow them, or return a failure there",
		},
		{
			name: "keeps to its optimum", run: keepsToItsOptimum,
			expected: "no value that is better than the declared optimum",
			fix:      "correct the optimum or the objective's direction, or declare no optimum",
		},
		{
			name: "repeats after a restart", run: repeatsEvaluations,
			expected: "the same declaration, and the same bytes for a setting and a seed, from a used and a fresh part",
			fix:      "draw all noise from the seed that is passed in, and keep nothing between evaluations",
		},
		{
			name: "a short run", run: optimizesProblem,
			expected: "a run of 10 trials to its end",
			fix:      "return a failure, not an error, for a setting that has no result",
		},
		speed(timeProblem),
	})
}

// guardTask monitors evaluations, and makes a failure of a value that is not finite.
func guardTask(m *monitor, t Task) Task {
	evaluate := t.Evaluate
	t.Evaluate = func(ctx context.Context, setting space.Setting, seed core.Seed) (values []float64, failure string, err error) {
		values, err = call(ctx, m, func(ctx context.Context) (values []float64, err error) {
			values, failure, err = evaluate(ctx, setting, seed)
			return values, err
		})
		if err == nil && failure == "" && len(values) != len(t.Objectives) {
			err = fmt.Errorf("the result has %d values, want %d", len(values), len(t.Objectives))
		}
		if err != nil {
			return nil, "", fmt.Errorf("at %s: %w", describeSetting(t.Space, setting), err)
		}
		if k := slices.IndexFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }); k >= 0 && failure == "" {
			failure = fmt.Sprintf("%s is %v", t.Objectives[k].Name, values[k])
		}
		if failure != "" {
			return nil, failure, nil
		}
		return slices.Clone(values), "", nil
	}
	return t
}

func describeSetting(s *space.Space, setting space.Setting) string {
	var pairs []string
	for j, name := range s.Names() {
		if !math.IsNaN(setting[j]) {
			pairs = append(pairs, name+"="+s.Format(j, setting[j]))
		}
	}
	return fmt.Sprint(pairs)
}

func randomSettings(s *space.Space, n int) []space.Setting {
	points := s.Sample(seed.Rand(), n)
	settings := make([]space.Setting, points.Len())
	for i := range settings {
		settings[i] = s.Decode(points.Row(i))
	}
	return settings
}

func declares(s *problemSession) (err error) {
	s.part, err = s.open(true)
	return err
}

func evaluates(s *problemSession) error {
	var failure string
	for i, setting := range randomSettings(s.part.Space, 12) {
		var err error
		if _, failure, err = s.part.Evaluate(s.ctx, setting, seed.For("evaluation", i)); err != nil || failure == "" {
			return err
		}
	}
	return errors.New("every trial failed, the last with: " + failure)
}

func acceptsBounds(s *problemSession) error {
	within := s.part.Space
	for _, end := range []float64{0, 1} {
		point := make([]float64, within.Dim())
		for j, c := range within.Columns() {
			if point[j] = end; c.Kind == core.Choice {
				point[j] *= float64(c.Levels - 1)
			}
		}
		if _, _, err := s.part.Evaluate(s.ctx, within.Decode(point), seed); err != nil {
			return err
		}
	}
	return nil
}

func keepsToItsOptimum(s *problemSession) error {
	t := s.part
	if t.Optimum == nil {
		return skip("it declares none")
	}
	for _, setting := range randomSettings(t.Space, 12) {
		values, failure, err := t.Evaluate(s.ctx, setting, seed)
		if err != nil {
			return err
		}
		if failure != "" || isClose(values[0], *t.Optimum) || values[0] > *t.Optimum != t.Objectives[0].Maximize {
			continue
		}
		again, _, err := t.Evaluate(s.ctx, setting, seed+1)
		if err != nil {
			return err
		}
		if !slices.Equal(values, again) {
			return skip("it is noisy")
		}
		return fmt.Errorf("%v at %s, but the optimum is %v", values[0], describeSetting(t.Space, setting), *t.Optimum)
	}
	return nil
}

func repeatsEvaluations(s *problemSession) error {
	used, settings := s.part, randomSettings(s.part.Space, 4)
	return answerAndReplay(s, len(settings), func(t Task, i int) (answer, error) {
		declared := func(t Task) []any { return []any{t.Space.Parameters(), t.Objectives, t.Optimum} }
		if !reflect.DeepEqual(declared(t), declared(used)) {
			return answer{}, errors.New("its declaration is another")
		}
		values, _, err := t.Evaluate(s.ctx, settings[i], seed.For("evaluation", i))
		return answer{arrays: []array{{"the result", values}}}, err
	})
}

func optimizesProblem(s *problemSession) error {
	const budget = 10
	method := loop.Method{Initial: budget / 2}
	if len(s.part.Objectives) == 1 {
		method.Surrogate, method.Acquisition = reference{}, bound{}
	}
	l, err := loop.New(loop.Task{Space: s.part.Space, Objectives: s.part.Objectives, Seed: seed, Budget: budget, Noisy: true}, method)
	if err != nil {
		return err
	}
	for i := range budget {
		trial, err := l.Ask(s.ctx)
		if errors.Is(err, loop.ErrExhausted) {
			break
		}
		if err != nil {
			return err
		}
		values, failure, err := s.part.Evaluate(s.ctx, trial.Setting, seed.For("evaluation", i))
		if failure != "" {
			values = []float64{math.NaN()}
		}
		if err == nil {
			err = l.Tell(trial.Index, values...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func timeProblem(s *problemSession) (string, error) {
	setting, calls := randomSettings(s.part.Space, 1)[0], 0
	evaluations, err := rate(func() error {
		calls++
		_, _, err := s.part.Evaluate(s.ctx, setting, seed.For("timing", calls))
		return err
	})
	return evaluations + " evaluations/s", err
}
