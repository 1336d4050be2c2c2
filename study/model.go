package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/store"
)

// ErrNoContrast is wrapped by the error for an outcome that the results say too little about.
var ErrNoContrast = errors.New("a prediction needs at least two different results")

// Model is that of one outcome. It is fitted when it first predicts, and holds until its forecaster is used for anything else.
type Model struct{ loop *loop.Loop }

// Predict describes the model at the given settings.
func (m Model) Predict(ctx context.Context, settings []space.Setting) (loop.Forecast, error) {
	return m.loop.Predict(ctx, 0, settings)
}

// model returns that of every result for the named outcome.
func (s *Study) model(ctx context.Context, forecaster *Adviser, name string) (Model, error) {
	names := s.Spec.Outcomes.All()
	k := sheet.Match(name, names)
	if k < 0 {
		return Model{}, refuse("%q is not an outcome%s", name, spelling.Hint(name, names))
	}
	target := loop.Objective{Name: names[k]}
	if k < len(s.Spec.Objectives) {
		target = s.Spec.Objectives[k]
	}
	if err := forecaster.open(ctx); err != nil {
		return Model{}, err
	}
	s.mu.Lock()
	seed := *cmp.Or(s.Spec.Seed, s.ledger.header.Seed, new(uint64))
	s.mu.Unlock()
	whole, parts := s.Spec.Task(), *forecaster.parts
	task := loop.Task{Space: whole.Space, Objectives: []loop.Objective{target}, Fidelity: whole.Fidelity, Noisy: whole.Noisy}
	parts.Surrogate = &fitOnce{surrogate: parts.Surrogate}
	l, err := newLoop(task, seed, parts)
	if err != nil {
		return Model{}, err
	}
	return Model{l}, addResults(l, target.Name, s.Trials())
}

// addResults gives a loop the named outcome of the trials that have it.
func addResults(l *loop.Loop, name string, trials []Trial) error {
	different := map[float64]bool{}
	for _, t := range trials {
		v, measured := t.Outcomes[name]
		if !measured || t.State != store.Complete {
			continue
		}
		if len(different) < 2 {
			different[v] = true
		}
		se := outcome.Values(t.Outcomes).Get(outcome.ErrorName(name))
		if _, err := l.Add(loop.Trial{Setting: t.Setting, Status: core.Complete, Outcomes: []float64{v}, Errors: []float64{se}}); err != nil {
			return err
		}
	}
	if len(different) < 2 {
		return fmt.Errorf("%s: %w", name, ErrNoContrast)
	}
	return nil
}

// fitOnce is a surrogate, and its model, for data that never change. It fits again only after a failure, as when its plugin has died.
type fitOnce struct {
	surrogate core.Surrogate
	fit       core.Fit
}

func (f *fitOnce) Traits() core.Traits { return core.TraitsOf(f.surrogate) }

func (f *fitOnce) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	if f.fit.Model == nil {
		fit, err := f.surrogate.Fit(ctx, data)
		if err != nil || fit.Model == nil {
			return fit, err
		}
		f.fit = fit
	}
	fit := f.fit
	fit.Model = f
	return fit, nil
}

func (f *fitOnce) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	prediction, err := f.fit.Model.Predict(ctx, query)
	if err != nil {
		f.fit = core.Fit{}
	}
	return prediction, err
}
