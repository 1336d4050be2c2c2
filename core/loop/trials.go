package loop

import (
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Trial is a setting and what became of it.
type Trial struct {
	Setting space.Setting
	Status  core.Status
	// Outcomes holds a complete trial's value for each objective, in the user's
	// sign, and then for each constraint, with NaN for one that was not measured.
	Outcomes []float64
	// Errors is nil, or holds each outcome's standard error, NaN if unknown.
	Errors []float64
	// Cost is what the trial cost, if the task has Costs, or 0 if that is unknown.
	Cost float64
	// Suggested reports that Ask made the trial.
	Suggested bool
}

// Trials returns the trials so far, which must not be modified. A trial's index in it identifies the trial.
func (l *Loop) Trials() []Trial { return l.trials }

// Add records a trial that this loop did not just suggest, and returns its index.
func (l *Loop) Add(trial Trial) (int, error) {
	trial, err := l.checked(trial)
	if err != nil {
		return 0, err
	}
	return l.append(trial), nil
}

// Update replaces a trial.
func (l *Loop) Update(index int, trial Trial) error {
	if err := l.checkIndex(index); err != nil {
		return err
	}
	trial, err := l.checked(trial)
	if err != nil {
		return err
	}
	l.count(index, -1)
	point := l.task.Space.Encode(trial.Setting)
	if trial.Setting.Key() != l.trials[index].Setting.Key() {
		// Parts may have kept the old points.
		x := &l.history.X
		x.Data, x.Inactive = slices.Clone(x.Data), slices.Clone(x.Inactive)
		row := x.Slice(index, index+1)
		copy(row.Data, point.Data)
		copy(row.Inactive, point.Inactive)
	}
	l.store(index, trial)
	if l.method.Optimizer != nil {
		l.history.Journal.Note(index)
	}
	return nil
}

// Tell gives a pending trial its value for each objective and constraint. If one of them is
// NaN or infinite, the trial has failed.
func (l *Loop) Tell(index int, outcomes ...float64) error {
	if err := l.checkIndex(index); err != nil {
		return err
	}
	trial := l.trials[index]
	if trial.Status != core.Pending {
		return fmt.Errorf("trial %d has already ended; Update corrects it", index)
	}
	trial.Status, trial.Outcomes = core.Complete, outcomes
	if slices.ContainsFunc(outcomes, isNotFinite) {
		trial.Status = core.Failed
	}
	return l.Update(index, trial)
}

func (l *Loop) checkIndex(index int) error {
	if index < 0 || index >= len(l.trials) {
		return fmt.Errorf("there is no trial %d", index)
	}
	return nil
}

// checked returns a valid copy of trial that shares nothing with it.
func (l *Loop) checked(trial Trial) (Trial, error) {
	var err error
	if trial.Setting, err = l.task.Space.Complete(trial.Setting); err != nil {
		return trial, err
	}
	objectives, constraints := len(l.task.Objectives), len(l.task.Constraints)
	switch {
	case !(trial.Cost >= 0) || isInfinite(trial.Cost):
		return trial, fmt.Errorf("a cost must be finite and not negative, but is %v", trial.Cost)
	case trial.Status > core.Withdrawn:
		return trial, fmt.Errorf("unknown status %d", trial.Status)
	case trial.Status != core.Complete:
		trial.Outcomes, trial.Errors = nil, nil
	case len(trial.Outcomes) != objectives+constraints || trial.Errors != nil && len(trial.Errors) != len(trial.Outcomes):
		return trial, fmt.Errorf("a complete trial needs an outcome for each of the %d objectives and %d constraints", objectives, constraints)
	case slices.ContainsFunc(trial.Outcomes[:objectives], isNotFinite) || slices.ContainsFunc(trial.Outcomes, isInfinite):
		return trial, fmt.Errorf("a complete trial needs finite outcomes, not %v", trial.Outcomes)
	case slices.ContainsFunc(trial.Errors, func(e float64) bool { return e < 0 || isInfinite(e) }):
		return trial, fmt.Errorf("standard errors must be finite and not negative, but are %v", trial.Errors)
	}
	trial.Outcomes, trial.Errors = slices.Clone(trial.Outcomes), slices.Clone(trial.Errors)
	return trial, nil
}

func (l *Loop) append(trial Trial) int {
	h := &l.history
	h.X.Append(l.task.Space.Encode(trial.Setting))
	h.Y = append(h.Y, make([]float64, h.Objectives)...)
	h.C = append(h.C, make([]float64, h.Constraints)...)
	// A resumed run must mark the same trials, so withdrawals, which may have come later, play no part.
	isStart := l.isReserved() || len(l.trials) < l.method.Initial
	isPromotion := l.fidelity.isScheduled() && l.fidelity.raise(trial.Setting)
	h.Records = append(h.Records, core.Record{Proposed: trial.Suggested && !isStart && !isPromotion})
	l.trials, l.ruledOut = append(l.trials, Trial{}), append(l.ruledOut, false)
	l.store(len(l.trials)-1, trial)
	return len(l.trials) - 1
}

func (l *Loop) store(index int, trial Trial) {
	l.trials[index] = trial
	l.ruledOut[index] = l.isOutside(l.task.Space, index)
	clear(l.fitted)
	l.bills = l.bills[:min(index, len(l.bills))]
	record := &l.history.Records[index]
	record.Status = trial.Status
	if trial.Status == core.Pending {
		record.EndedAt = 0
	} else if record.EndedAt == 0 {
		record.EndedAt = len(l.trials)
	}
	losses, excesses := l.losses(index), l.excesses(index)
	clear(losses)
	clear(excesses)
	if trial.Status == core.Complete {
		for k, objective := range l.task.Objectives {
			losses[k] = objective.loss(trial.Outcomes[k])
		}
		copy(excesses, trial.Outcomes[len(losses):])
	}
	l.count(index, 1)
	l.rank(index)
}

// count enters a trial in the tallies, or with a change of -1 takes it out.
func (l *Loop) count(index, change int) {
	trial := l.trials[index]
	l.statuses[trial.Status] += change
	if trial.Suggested {
		l.suggested += change
	}
	if trial.Status != core.Withdrawn {
		key := l.key(trial.Setting)
		l.uses[key] += change
		l.pool.count(key, change)
		if l.fidelity != nil {
			l.enrol(key, index, change)
		}
	}
}

// indices lists the trials that have one of the given statuses.
func (l *Loop) indices(statuses ...core.Status) []int {
	var indices []int
	for i, record := range l.history.Records {
		if slices.Contains(statuses, record.Status) {
			indices = append(indices, i)
		}
	}
	return indices
}

func isNotFinite(v float64) bool { return math.IsNaN(v) || isInfinite(v) }

func isInfinite(v float64) bool { return math.IsInf(v, 0) }
