package loop

import (
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// isOutside reports whether a part of the space excludes a trial's setting, at any fidelity.
func (l *Loop) isOutside(part *space.Space, index int) bool {
	setting := l.trials[index].Setting
	if f := l.fidelity; f != nil && !part.IsFixed(f.column) {
		setting = f.with(setting, f.high)
	}
	return part.Excludes(setting) != ""
}

// isBeyondReach reports whether the step could not suggest a trial's setting.
func (s *step) isBeyondReach(index int) bool {
	if s.within == s.task.Space {
		return s.ruledOut[index]
	}
	return s.isOutside(s.within, index)
}

// reach moves those of the given trials that the step could not suggest to the nearest points that it could.
// Measured against a best that cannot be had, no point would promise a gain, and the search would wander.
func (s *step) reach(trials []int) {
	s.reached = nil
	for _, i := range trials {
		nearest := s.within.NewPoints(0)
		if s.isBeyondReach(i) && s.within.Add(&nearest, s.history.X.Row(i)) {
			if s.reached == nil {
				s.reached = map[int]core.Points{}
			}
			s.reached[i] = nearest
		}
	}
}

// isIndirect reports whether the rivals stand for other points than were measured, so that only a model knows their values.
func (s *step) isIndirect() bool { return s.fidelity != nil || s.reached != nil }

// targets returns the points for which the given trials stand: within reach, and at the fidelity that counts.
func (s *step) targets(trials []int) core.Points {
	points := s.history.X.Select(trials)
	for row, i := range trials {
		if nearest, moved := s.reached[i]; moved {
			target := points.Slice(row, row+1)
			copy(target.Data, nearest.Data)
			copy(target.Inactive, nearest.Inactive)
		}
		if f := s.fidelity; f != nil {
			points.Row(row)[f.column] = f.full
		}
	}
	return points
}

// remeasure returns the setting of a result that would be the best if the model believed it, and that
// no other trial has, or nil. One more trial tells a slip from a discovery.
func (s *step) remeasure(m models) space.Setting {
	if !s.task.Noisy || s.fidelity != nil {
		return nil
	}
	for _, model := range m.objectives {
		for _, outlier := range model.Outliers {
			i := model.trials[outlier.Row]
			setting, leads := s.trials[i].Setting, model.Warp.Apply(model.data.Y[outlier.Row]) < model.best
			if leads && s.Feasible(i) && s.uses[s.key(setting)] == 1 && s.maySuggest(setting) {
				return slices.Clone(setting)
			}
		}
	}
	return nil
}
