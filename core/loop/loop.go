package loop

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/space"
)

// Loop is one run. It is not safe for concurrent use.
type Loop struct {
	task   Task
	method Method
	design design.Design
	// designSize is the number of points in a block of the design.
	designSize int

	trials []Trial
	// history holds the trials as a method sees them.
	history core.History
	// uses counts, by key, the trials with each setting that are not withdrawn.
	uses map[string]int
	// statuses counts the trials in each status, and suggested those that Ask made.
	statuses  [core.Withdrawn + 1]int
	suggested int
	best      int
	state     state

	// The rest are caches.
	fitted *outcomeModel
	pool   *pool
}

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

// New starts a run.
func New(task Task, method Method) (*Loop, error) {
	if task.Space == nil {
		return nil, errors.New("the task has no space")
	}
	if len(task.Objectives) == 0 {
		task.Objectives = []Objective{{Name: "value"}}
	}
	if err := method.Check(len(task.Objectives)); err != nil {
		return nil, err
	}
	usualDesign, usualSize := defaultStart(task.Space)
	method.Design = cmp.Or(method.Design, usualDesign)
	method.Initial = cmp.Or(task.Initial, method.Initial)
	if method.Surrogate != nil {
		method.Initial = cmp.Or(method.Initial, usualSize)
	}
	size := cmp.Or(method.Initial, task.Budget, usualSize)
	own, err := design.New(method.Design, task.Space.Dim(), size, task.Seed.For("design", 0))
	if err != nil {
		return nil, err
	}
	return &Loop{
		task: task, method: method, design: own, designSize: size, uses: map[string]int{}, best: -1,
		history: core.History{Columns: task.Space.Columns(), Objectives: len(task.Objectives), Budget: task.Budget, Seed: task.Seed},
	}, nil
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
	l.count(l.trials[index], -1)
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
	return nil
}

// Tell gives a pending trial its value for each objective. If one of them is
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

// Best returns the index of the complete trial with the best measured value of
// the first objective, or -1 if none is complete.
func (l *Loop) Best() int { return l.best }

// rank brings best up to date after a trial has been stored.
func (l *Loop) rank(index int) {
	contenders := []int{index}
	if index == l.best {
		l.best, contenders = -1, l.indices(core.Complete)
	}
	for _, i := range contenders {
		if l.trials[i].Status == core.Complete && (l.best < 0 || cmp.Or(cmp.Compare(l.loss(i), l.loss(l.best)), i-l.best) < 0) {
			l.best = i
		}
	}
}

// loss returns a trial's first objective, with lower being better.
func (l *Loop) loss(index int) float64 { return l.history.Y[index*l.history.Objectives] }

// losses returns objective k of the given trials, with lower being better.
func (l *Loop) losses(k int, trials []int) []float64 {
	losses := make([]float64, len(trials))
	for row, i := range trials {
		losses[row] = l.history.Y[i*l.history.Objectives+k]
	}
	return losses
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
	objectives := len(l.task.Objectives)
	switch {
	case trial.Status > core.Withdrawn:
		return trial, fmt.Errorf("unknown status %d", trial.Status)
	case trial.Status != core.Complete:
		trial.Outcomes, trial.Errors = nil, nil
	case len(trial.Outcomes) != objectives || trial.Errors != nil && len(trial.Errors) != objectives:
		return trial, fmt.Errorf("a complete trial needs an outcome for each of the %d objectives", objectives)
	case slices.ContainsFunc(trial.Outcomes, isNotFinite):
		return trial, fmt.Errorf("a complete trial needs finite outcomes, not %v", trial.Outcomes)
	case slices.ContainsFunc(trial.Errors, func(e float64) bool { return e < 0 || math.IsInf(e, 0) }):
		return trial, fmt.Errorf("standard errors must be finite and not negative, but are %v", trial.Errors)
	}
	trial.Outcomes, trial.Errors = slices.Clone(trial.Outcomes), slices.Clone(trial.Errors)
	return trial, nil
}

func (l *Loop) append(trial Trial) int {
	h := &l.history
	h.X.Append(l.task.Space.Encode(trial.Setting))
	h.Y = append(h.Y, make([]float64, h.Objectives)...)
	h.Records = append(h.Records, core.Record{Proposed: trial.Suggested && l.suggested >= l.method.Initial})
	l.trials = append(l.trials, Trial{})
	l.store(len(l.trials)-1, trial)
	return len(l.trials) - 1
}

func (l *Loop) store(index int, trial Trial) {
	l.trials[index], l.fitted = trial, nil
	l.count(trial, 1)
	record := &l.history.Records[index]
	record.Status = trial.Status
	if trial.Status == core.Pending {
		record.EndedAt = 0
	} else if record.EndedAt == 0 {
		record.EndedAt = len(l.trials)
	}
	losses := l.history.Y[index*l.history.Objectives:][:l.history.Objectives]
	clear(losses)
	for k, outcome := range trial.Outcomes {
		losses[k] = l.task.Objectives[k].loss(outcome)
	}
	l.rank(index)
}

func (l *Loop) count(trial Trial, change int) {
	l.statuses[trial.Status] += change
	if trial.Suggested {
		l.suggested += change
	}
	if trial.Status != core.Withdrawn {
		l.uses[trial.Setting.Key()] += change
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

func isNotFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }
