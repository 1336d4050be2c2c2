package loop

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// ErrExhausted is returned by Ask when it finds no new setting. In a space of
// over two million settings, that means none among thousands drawn at random.
var ErrExhausted = errors.New("space exhausted")

// Suggestion is a new pending trial.
type Suggestion struct {
	Index   int
	Setting space.Setting
	// Continues is the index of the trial that this one takes to a higher fidelity, or -1.
	Continues int
	// Note tells of an approximation or a fallback, and is usually empty.
	Note string
	// FellBack reports that the method failed, for the reason in Note.
	FellBack bool
	// Failure is the method's error, if it did.
	Failure error
}

// step is the making of one suggestion. It changes nothing in the loop but its caches.
type step struct {
	*Loop
	// within is the part of the task's space from which to suggest.
	within *space.Space
	seed   core.Seed
	// next becomes the loop's state if the step succeeds.
	next state
	note string
	// reached is nil unless some rivals lie outside within. It then holds, by trial, the nearest point inside.
	reached map[int]core.Points
	// blind reports that the method has failed, and must not be asked again.
	blind bool
}

// Ask suggests a setting and records it as a pending trial.
func (l *Loop) Ask(ctx context.Context) (Suggestion, error) {
	return l.AskWithin(ctx, l.task.Space)
}

// AskWithin is like Ask, but keeps to a part of the task's space, such as [space.Space.Fix] gives.
func (l *Loop) AskWithin(ctx context.Context, within *space.Space) (Suggestion, error) {
	var s *step
	var failure error
	setting, err := retry(ctx, l, func() (space.Setting, error) {
		s = l.newStep(within)
		return s.schedule(ctx, s.suggest)
	})
	if err != nil && l.task.Fallback && ctx.Err() == nil && !errors.Is(err, ErrExhausted) {
		s = l.newStep(within)
		s.note = fmt.Sprintf("chose a space-filling point, because the method failed: %v", err)
		s.blind, failure = true, err
		setting, err = s.schedule(ctx, func(context.Context) (space.Setting, error) { return s.fillGap() })
	}
	if err != nil {
		return Suggestion{}, err
	}
	suggestion := l.accept(s, setting)
	suggestion.Failure = failure
	return suggestion, nil
}

// accept records a step's choice as a pending trial.
func (l *Loop) accept(s *step, setting space.Setting) Suggestion {
	l.state = s.next
	index := l.append(Trial{Setting: slices.Clone(setting), Suggested: true})
	return Suggestion{Index: index, Setting: slices.Clone(setting), Continues: l.Continues(index), Note: s.note, FellBack: s.blind}
}

func (l *Loop) newStep(within *space.Space) *step {
	return &step{Loop: l, within: within, seed: l.task.Seed.For("step", len(l.trials)), next: l.state.clone()}
}

// suggest decides who chooses the next setting.
func (s *step) suggest(ctx context.Context) (space.Setting, error) {
	switch {
	case s.suggested < s.task.Initial:
		return s.sharedStart()
	case s.priors.areStarting(s.Loop):
		return s.followPriors()
	case s.method.Surrogate == nil && s.method.Optimizer == nil:
		return s.followDesign(s.design, s.method.Design)
	case len(s.trials)-s.statuses[core.Withdrawn] < s.method.Initial:
		return s.followDesign(s.design, s.method.Design)
	case s.method.Optimizer != nil:
		return s.propose(ctx)
	case !s.canModel():
		return s.fillGap()
	}
	return s.choose(ctx)
}

// isStarting reports whether the next trial is a starting point, and not the method's own choice.
func (l *Loop) isStarting() bool {
	return l.suggested < l.task.Initial || l.priors.areStarting(l) || len(l.trials)-l.statuses[core.Withdrawn] < l.method.Initial
}

// isReserved reports whether the next trial is a shared starting point or the priors' centre, whatever the results are.
func (l *Loop) isReserved() bool {
	return l.suggested < l.task.Initial || len(l.priors) > 0 && l.suggested == l.task.Initial
}

// canModel reports whether the method has a surrogate, and results enough for it.
func (l *Loop) canModel() bool {
	return l.method.Surrogate != nil && l.statuses[core.Complete] >= min(l.method.Initial, 3) && l.hasContrast()
}

// hasContrast reports whether two results differ, without which a model learns nothing.
func (l *Loop) hasContrast() bool {
	complete := l.indices(core.Complete)
	return slices.ContainsFunc(complete, func(i int) bool {
		return slices.Compare(l.trials[i].Outcomes, l.trials[complete[0]].Outcomes) != 0
	})
}

// retry calls attempt, and once more if a part stopped answering. As the
// answer depends on nothing that a plugin remembers, a restart changes nothing.
func retry[T any](ctx context.Context, l *Loop, attempt func() (T, error)) (result T, err error) {
	for range 2 {
		if err = ctx.Err(); err != nil {
			break
		}
		if result, err = attempt(); err != nil {
			clear(l.fitted)
		}
		if !errors.Is(err, core.ErrUnavailable) {
			break
		}
	}
	return result, err
}
