package spec

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
)

// Task returns what the study optimises. The seed, and what to do when the method fails, are left to the caller.
func (s *Study) Task() loop.Task {
	task := loop.Task{
		Space: s.Space, Objectives: s.Objectives, Priors: s.priors, Costs: s.Outcomes.HasCost(),
		Noisy: s.Noisy, Budget: s.Budget, CostBudget: s.Stop.Cost,
	}
	for _, limit := range s.Limits {
		task.Constraints = append(task.Constraints, limit.Text)
	}
	if s.Fidelity != nil {
		task.Fidelity = s.Fidelity.Name
	}
	return task
}

// Measured returns the complete trial of [Study.Task] that a setting and its outcomes make. They must include every objective.
func (s *Study) Measured(setting space.Setting, values outcome.Values) loop.Trial {
	measured, errors := s.Outcomes.Lists(values)
	objectives := len(s.Objectives)
	trial := loop.Trial{
		Setting: setting, Status: core.Complete, Cost: s.Outcomes.Cost(values),
		Outcomes: slices.Clone(measured[:objectives]), Errors: slices.Clone(errors[:objectives]),
	}
	for _, limit := range s.Limits {
		trial.Outcomes = append(trial.Outcomes, limit.Excess(setting, measured))
		trial.Errors = append(trial.Errors, limit.ExcessError(setting, measured, errors))
	}
	return trial
}

// Unmet returns the indices of the limits that a result breaks, or lacks an outcome for. It is feasible if there are none.
func (s *Study) Unmet(setting space.Setting, values outcome.Values) (unmet []int) {
	if len(s.Limits) == 0 {
		return nil
	}
	measured, _ := s.Outcomes.Lists(values)
	for i, limit := range s.Limits {
		if excess := limit.Excess(setting, measured); excess > 0 || math.IsNaN(excess) {
			unmet = append(unmet, i)
		}
	}
	return unmet
}

// Unmeasured returns an outcome that a limit names and a result lacks, or "".
func (s *Study) Unmeasured(values outcome.Values) string {
	for _, limit := range s.Limits {
		for _, k := range limit.Outcomes {
			if name := s.Outcomes.All()[k]; math.IsNaN(values.Get(name)) {
				return name
			}
		}
	}
	return ""
}

// Modelled returns the objectives, and then the other outcomes that a constraint names.
func (s *Study) Modelled() []loop.Objective {
	modelled := slices.Clone(s.Objectives)
	for k, name := range s.Outcomes.All() {
		if k >= len(s.Objectives) && slices.ContainsFunc(s.Limits, func(l space.Limit) bool { return slices.Contains(l.Outcomes, k) }) {
			modelled = append(modelled, loop.Objective{Name: name})
		}
	}
	return modelled
}
