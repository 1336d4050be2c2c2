package loop

import (
	"context"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// propose asks the optimizer for a point, and returns the nearest setting that may be suggested.
func (s *step) propose(ctx context.Context) (space.Setting, error) {
	history := s.optimizerHistory()
	proposal, err := s.method.Optimizer.Suggest(ctx, history)
	if err != nil {
		return nil, err
	}
	if err := proposal.Check(history); err != nil {
		return nil, fmt.Errorf("optimizer: %w", err)
	}
	s.next.Optimizer = proposal.State
	setting, err := s.legalise(proposal.Point)
	if err != nil || s.task.Noisy || s.task.Verbatim || s.isUntried(setting) {
		return setting, err
	}
	setting, err = s.nearest(proposal.Point)
	return s.withProposedEffort(setting, proposal.Point), err
}

// optimizerHistory returns the run so far, with the state of the last proposal.
func (l *Loop) optimizerHistory() core.History {
	history := l.history
	history.X.Dim, history.State = l.task.Space.Dim(), l.state.Optimizer
	return history
}

// optimizerRecommendation returns the trial that the optimizer stands by, or else [Loop.Best].
func (l *Loop) optimizerRecommendation(ctx context.Context) (int, error) {
	trial, err := core.Recommend(ctx, l.method.Optimizer, l.optimizerHistory())
	if err != nil {
		return -1, fmt.Errorf("optimizer: %w", err)
	}
	if trial < 0 {
		return l.Best(), nil
	}
	return trial, nil
}

// legalise returns the allowed setting that is nearest to a point. It may have been tried.
func (s *step) legalise(point []float64) (setting space.Setting, err error) {
	legal := s.within.NewPoints(1)
	switch {
	case s.within.Candidates() == nil && s.within.Add(&legal, point):
		setting = s.asBefore(s.within.Decode(legal.Data), point)
	case s.isListed():
		all := s.listed()
		setting = all.pick(all.allRows(), func(other []float64) float64 { return -s.distance(point, other) })
	default:
		setting, err = s.nearest(point)
	}
	return s.withProposedEffort(setting, point), err
}

// proposesEffort reports whether there is a fidelity, and the optimizer chooses it.
func (l *Loop) proposesEffort() bool { return l.fidelity != nil && !l.fidelity.isScheduled() }

// withProposedEffort gives a setting, unless it is nil, the fidelity of a point, if that is for the optimizer to choose.
func (s *step) withProposedEffort(setting space.Setting, point []float64) space.Setting {
	if setting == nil || !s.proposesEffort() {
		return setting
	}
	return s.withEffort(setting, s.within.Decode(point)[s.fidelity.column])
}

// isUntried reports whether a setting is new or, if the optimizer chooses the fidelity, new at that.
func (l *Loop) isUntried(setting space.Setting) bool {
	if !l.proposesEffort() {
		return l.isNew(setting)
	}
	f := l.fidelity
	return !slices.ContainsFunc(f.families[l.key(setting)], func(i int) bool { return l.effort(i) == setting[f.column] })
}

// asBefore returns the very values of the trial whose point an optimizer has given
// again at another fidelity. Decoding can change a last bit, which would lose the checkpoint.
func (s *step) asBefore(setting space.Setting, point []float64) space.Setting {
	if !s.proposesEffort() || !s.isNew(setting) {
		return setting
	}
	for i, trial := range s.trials {
		if s.distance(point, s.history.X.Row(i)) == 0 && s.mayGoOn(i) {
			return trial.Setting
		}
	}
	return setting
}
