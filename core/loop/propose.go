package loop

import (
	"context"
	"fmt"

	"github.com/bolab-project/bolab/core/space"
)

// propose asks the optimizer for a point, and returns the nearest setting that may be suggested.
func (s *step) propose(ctx context.Context) (space.Setting, error) {
	history := s.history
	history.X.Dim, history.State = s.within.Dim(), s.state.Optimizer
	proposal, err := s.method.Optimizer.Suggest(ctx, history)
	if err != nil {
		return nil, err
	}
	if err := proposal.Check(history); err != nil {
		return nil, fmt.Errorf("optimizer: %w", err)
	}
	s.next.Optimizer = proposal.State
	repeats := s.task.Noisy || s.task.Verbatim || s.fidelity != nil && !s.fidelity.isScheduled()
	if legal := s.within.NewPoints(1); s.within.Candidates() == nil && s.within.Add(&legal, proposal.Point) {
		if setting := s.asBefore(s.within.Decode(legal.Data), proposal.Point); repeats || s.isNew(setting) {
			return setting, nil
		}
	}
	if repeats && s.isListed() {
		return s.listed().pick(func(point []float64) float64 { return -s.distance(proposal.Point, point) }), nil
	}
	return s.nearest(proposal.Point)
}

// asBefore returns a setting with the very values of the trial whose point an optimizer
// has given again at another fidelity. Decoding can change a last bit, which would lose the checkpoint.
func (s *step) asBefore(setting space.Setting, point []float64) space.Setting {
	if s.fidelity == nil || s.fidelity.isScheduled() {
		return setting
	}
	for i, trial := range s.trials {
		if s.distance(point, s.history.X.Row(i)) == 0 && s.mayGoOn(i) {
			return s.withEffort(trial.Setting, setting[s.fidelity.column])
		}
	}
	return setting
}
