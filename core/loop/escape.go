package loop

import (
	"context"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/search"
)

// isStuck reports whether the basin around the best result is used up: several trials since it have lain right
// beside earlier ones. On a plateau or a kink a smooth model goes on expecting slivers, and would spend the budget there.
// Under noise such trials are replicates, and along a constraint they are needed.
func (s *step) isStuck(m models) bool {
	if len(m.objectives) > 1 || len(m.constraints) > 0 || s.task.Noisy || s.isIndirect() {
		return false
	}
	// beside is a distance in the unit cube.
	const idleTrials, window, beside = 3, 16, 0.03
	model, idle := m.objectives[0], 0
	y := model.believed
	for row := max(slices.Index(y, slices.Min(y))+1, len(y)-window); row < len(y); row++ {
		if s.isWithin(beside, model.data.X.Row(row), model.data.X.Slice(0, row)) {
			idle++
		}
	}
	return idle >= idleTrials
}

// escape returns, at every other step, the best point that is far from all trials, if there is one. The other steps may still polish the best result.
func (s *step) escape(ctx context.Context, problem search.Problem) (search.Result, error) {
	if len(s.trials)%2 == 0 {
		return search.Result{}, nil
	}
	const far = 0.4
	problem.Anchors = core.Points{}
	problem.Taken = func(point []float64) bool { return s.isWithin(far, point, s.history.X) }
	return search.Maximize(ctx, problem, s.method.Search, s.seed.For("escape", 0))
}

// isWithin reports whether a point lies within a radius of any of some others.
func (l *Loop) isWithin(radius float64, point []float64, others core.Points) bool {
	for i := others.Len() - 1; i >= 0; i-- {
		if l.distance(point, others.Row(i)) < radius*radius {
			return true
		}
	}
	return false
}
