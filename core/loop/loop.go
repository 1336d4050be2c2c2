package loop

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
)

// Loop is one run. It is not safe for concurrent use.
type Loop struct {
	task   Task
	method Method
	design design.Design
	// designSize is the number of points in a block of the design.
	designSize int

	// fidelity is nil unless the task has one.
	fidelity *fidelity
	priors   priors

	trials []Trial
	// ruledOut tells, for each, whether the task's space excludes its setting.
	ruledOut []bool
	// history holds the trials as a method sees them.
	history core.History
	// uses counts the trials that are not withdrawn, by the key of their setting at full fidelity.
	uses map[string]int
	// statuses counts the trials in each status, and suggested those that Ask made.
	statuses  [core.Withdrawn + 1]int
	suggested int
	best      int
	state     state

	// The rest are caches.
	// fitted holds the models of the complete trials, by outcome.
	fitted map[int]*outcomeModel
	pool   *pool
	// shared has the starting points of Task.Initial.
	shared design.Design
	// bills holds the running total at each of the first trials.
	bills []bill
}

// New starts a run.
func New(task Task, method Method) (*Loop, error) {
	if task.Space == nil {
		return nil, errors.New("the task has no space")
	}
	if len(task.Objectives) == 0 {
		task.Objectives = []Objective{{Name: "value"}}
	}
	if err := method.Check(task.Shape()); err != nil {
		return nil, err
	}
	usualDesign, usualSize := defaultStart(task.Space)
	method.Design = cmp.Or(method.Design, usualDesign)
	method.Initial = cmp.Or(task.Initial, method.Initial)
	if method.Surrogate != nil {
		method.Initial = cmp.Or(method.Initial, usualSize)
	}
	l := &Loop{
		task: task, method: method, designSize: cmp.Or(method.Initial, task.Budget, usualSize),
		uses: map[string]int{}, best: -1, fitted: map[int]*outcomeModel{},
	}
	var designErr, fidelityErr, priorErr error
	l.design, designErr = design.New(method.Design, task.Space.Dim(), l.designSize, task.Seed.For("design", 0))
	l.fidelity, fidelityErr = newFidelity(task, method)
	if !method.IgnorePriors {
		l.priors, priorErr = newPriors(task)
	}
	if err := cmp.Or(designErr, fidelityErr, priorErr); err != nil {
		return nil, err
	}
	l.history = l.newHistory()
	return l, nil
}

func (l *Loop) newHistory() core.History {
	task := l.task
	h := core.History{
		Columns: slices.Clone(task.Space.Columns()), Objectives: len(task.Objectives), Constraints: len(task.Constraints),
		Budget: task.Budget, Batch: task.Batch, Seed: task.Seed, Journal: new(core.Journal),
	}
	if f := l.fidelity; f != nil {
		h.Columns[f.column].Fidelity, h.Efforts = true, []float64{f.low, f.high}
	}
	if h.Objectives > 1 {
		for _, objective := range task.Objectives {
			h.References = append(h.References, objective.loss(*cmp.Or(objective.Reference, new(math.NaN()))))
		}
	}
	return h
}
