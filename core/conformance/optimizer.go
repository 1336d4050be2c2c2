package conformance

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

type (
	optimizerCheck   = check[core.Optimizer]
	optimizerSession = session[core.Optimizer]
)

// Optimizer checks a whole method. Each run gets a part of its own.
func Optimizer(ctx context.Context, subject Subject[core.Optimizer]) iter.Seq[Result] {
	basics := []optimizerCheck{
		opens[core.Optimizer](core.Traits{Provides: []core.Capability{core.Objectives, core.Constraints, core.Fidelity, core.Recommendation}}),
		{
			name: "proposes", essential: true, run: proposes,
			expected: "a finite value for each column, from the first trial on",
			fix:      "return one number per column, and allow for there being no trial yet",
		},
		{
			name: "moves on", run: movesOn,
			expected: "mostly different points in a run's first 8 trials",
			fix:      "the seed is the same for a whole run: combine it with the number of trials",
		},
	}
	closing := []optimizerCheck{
		{
			name: "trials without a result", run: acceptsUnfinished,
			expected: "a point when every trial so far is pending, failed or withdrawn",
			fix:      "read the outcomes of complete trials only, and allow for there being none",
		},
		runs(func(s *optimizerSession) (loop.Method, error) {
			part, err := s.open(false)
			return loop.Method{Optimizer: part}, err
		}),
		{
			name: "replays after a restart", run: replaysRun(loop.Shape{}),
			fix:      repeatFix + "; or rebuild the state from the trials, in the order in which they ended",
			expected: "the same point from a fresh part that is given the run so far",
		},
		{
			name: "several objectives", requires: []core.Capability{core.Objectives}, run: replaysRun(loop.Shape{Objectives: 2}),
			expected: "a run with two objectives, only one of which has a reference, that replays after a restart",
			fix:      "read a row of outcomes per trial, and infer a reference that is NaN",
		},
		{
			name: "constraints", requires: []core.Capability{core.Constraints}, run: replaysRun(loop.Shape{Constraints: true}),
			expected: "a run with two constraints that replays after a restart",
			fix:      "allow for no trial being feasible yet, and for a constraint's value being NaN",
		},
		{
			name: "fidelity", requires: []core.Capability{core.Fidelity}, run: replaysRun(loop.Shape{Fidelity: true}),
			expected: "a run with a fidelity that replays after a restart",
			fix:      "propose the fidelity in its own column, on the unit interval, which is logarithmic between the efforts",
		},
		{
			name: "recommendation", requires: []core.Capability{core.Recommendation}, run: recommends,
			expected: "a complete trial or none after each result, and the same suggestions as without asking",
			fix:      "return the trial's index in the history, and leave the state and the generators of suggestions alone",
		},
		keepsOff[core.Optimizer](),
		speed(timeOptimizer),
	}
	odd := oddChecks(func(s *optimizerSession, data core.Data) error { return suggestAfter(s, historyOf(data)) })
	return runSuite(ctx, subject, guardOptimizer, slices.Concat(basics, odd, closing))
}

// historyOf returns a run that begins with past results, in the user's units.
func historyOf(data core.Data) core.History {
	h := core.History{Columns: data.Columns, Objectives: 1, X: data.X, Seed: seed}
	for i, y := range data.Y {
		h.Y, h.Records = append(h.Y, y*data.Unit), append(h.Records, core.Record{Status: core.Complete, EndedAt: i + 1})
	}
	return h
}

func suggestAfter(s *optimizerSession, history core.History) error {
	part, err := s.open(false)
	if err == nil {
		_, err = part.Suggest(s.ctx, history)
	}
	return err
}

// startRun returns a loop in a cube, with a new part.
func startRun(s *optimizerSession, budget int, noisy bool) (*loop.Loop, error) {
	part, err := s.open(false)
	if err != nil {
		return nil, err
	}
	cube, err := space.New(space.Float("x", 0, 1), space.Float("y", 0, 1), space.Float("z", 0, 1))
	if err != nil {
		return nil, err
	}
	return loop.New(loop.Task{Space: cube, Seed: seed, Budget: budget, Noisy: noisy, Verbatim: true}, loop.Method{Optimizer: part})
}

// sequentialRun returns the trials of a run in which each ends before the next begins.
// If it is noisy, the part is asked for its recommendation after each.
func sequentialRun(s *optimizerSession, budget int, noisy bool) ([]loop.Trial, error) {
	l, err := startRun(s, budget, noisy)
	if err != nil {
		return nil, err
	}
	for i := range budget {
		trial, err := l.Ask(s.ctx)
		if err != nil {
			return nil, fmt.Errorf("suggestion %d: %w", i+1, err)
		}
		if err := l.Tell(trial.Index, outcomes(core.Points{Dim: len(trial.Setting), Data: trial.Setting})...); err != nil {
			return nil, err
		}
		if _, err := l.Recommend(s.ctx); err != nil {
			return nil, fmt.Errorf("after result %d: %w", i+1, err)
		}
	}
	return l.Trials(), nil
}

func proposes(s *optimizerSession) error {
	_, err := sequentialRun(s, 2, false)
	return err
}

func movesOn(s *optimizerSession) error {
	trials, err := sequentialRun(s, 8, false)
	if err != nil {
		return err
	}
	distinct := map[string]bool{}
	for _, trial := range trials {
		distinct[trial.Setting.Key()] = true
	}
	if 2*len(distinct) < len(trials) {
		return fmt.Errorf("only %d of them differ; the last is %.4g", len(distinct), trials[len(trials)-1].Setting)
	}
	return nil
}

func recommends(s *optimizerSession) error {
	const budget = 12
	unasked, err := sequentialRun(s, budget, false)
	if err != nil {
		return err
	}
	asked, err := sequentialRun(s, budget, true)
	for i, trial := range asked {
		if !slices.Equal(trial.Setting, unasked[i].Setting) {
			return fmt.Errorf("suggestion %d is %.4g, but %.4g in a run without recommendations", i+1, trial.Setting, unasked[i].Setting)
		}
	}
	return err
}

func acceptsUnfinished(s *optimizerSession) error {
	statuses := []core.Status{core.Failed, core.Withdrawn, core.Pending}
	l, err := startRun(s, 0, false)
	if err != nil {
		return err
	}
	for i := range 2*len(statuses) + 1 {
		trial, err := l.Ask(s.ctx)
		if err != nil {
			return fmt.Errorf("suggestion %d: %w", i+1, err)
		}
		if err := l.Update(trial.Index, loop.Trial{Setting: trial.Setting, Status: statuses[i%len(statuses)], Suggested: true}); err != nil {
			return err
		}
	}
	return nil
}

// recorder notes an optimizer's calls.
type recorder struct {
	core.Optimizer
	histories []core.History
	answers   []answer
}

func (r *recorder) Traits() core.Traits { return core.TraitsOf(r.Optimizer) }

func (r *recorder) Suggest(ctx context.Context, h core.History) (core.Proposal, error) {
	p, err := r.Optimizer.Suggest(ctx, h)
	h.Y, h.C, h.Records = slices.Clone(h.Y), slices.Clone(h.C), slices.Clone(h.Records)
	h.Journal = nil
	r.histories, r.answers = append(r.histories, h), append(r.answers, answer{arrays: []array{{"the point", p.Point}}, state: p.State})
	return p, err
}

func replaysRun(shape loop.Shape) func(*optimizerSession) error {
	return func(s *optimizerSession) error { return runAndReplay(s, shape) }
}

// runAndReplay restarts at a run's end, and in the middle of a round.
func runAndReplay(s *optimizerSession, shape loop.Shape) error {
	part, err := s.open(false)
	if err != nil {
		return err
	}
	r := &recorder{Optimizer: part}
	if err := shortRun(s.ctx, loop.Method{Optimizer: r}, shape); err != nil {
		return err
	}
	for k, i := range []int{len(r.answers) - 1, len(r.answers) - 4} {
		if part, err = s.open(k == 0); err != nil {
			return err
		}
		again := &recorder{Optimizer: part}
		if _, err := again.Suggest(s.ctx, r.histories[i]); err != nil {
			return fmt.Errorf("after a restart: %w", err)
		}
		if err := differ(r.answers[i], again.answers[0], sameBits, fmt.Sprint("in suggestion ", i+1), "after a restart"); err != nil {
			return err
		}
	}
	return nil
}

func timeOptimizer(s *optimizerSession) (string, error) {
	history := historyOf(sampleData(numericColumns(6), 50))
	suggestions, err := rate(func() error { return suggestAfter(s, history) })
	return suggestions + " suggestions/s from a new part, after 50 trials in 6 columns", err
}
