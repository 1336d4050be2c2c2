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
type Model struct {
	outcome string
	loop    *loop.Loop
	// trials holds the study's trial for each of the loop's.
	trials []Trial
}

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
	return s.modelOf(ctx, forecaster, target, func(t Trial) (value, standardError float64) {
		values := outcome.Values(t.Outcomes)
		return values.Get(target.Name), values.Get(outcome.ErrorName(target.Name))
	})
}

// measure returns a result's value of something and its standard error, either of which may be NaN.
type measure func(Trial) (value, standardError float64)

// modelOf returns the model of the results that have a value for the target.
func (s *Study) modelOf(ctx context.Context, forecaster *Adviser, target loop.Objective, of measure) (Model, error) {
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
	m := Model{outcome: target.Name, loop: l}
	err = m.add(s.Trials(), of)
	return m, err
}

func (m *Model) add(trials []Trial, of measure) error {
	different := map[float64]bool{}
	for _, t := range trials {
		if t.State != store.Complete {
			continue
		}
		v, se := of(t)
		if !outcome.IsFinite(v) {
			continue
		}
		if len(different) < 2 {
			different[v] = true
		}
		if _, err := m.loop.Add(loop.Trial{Setting: t.Setting, Status: core.Complete, Outcomes: []float64{v}, Errors: []float64{se}}); err != nil {
			return err
		}
		m.trials = append(m.trials, t)
	}
	if len(different) < 2 {
		return fmt.Errorf("%s: %w", m.outcome, ErrNoContrast)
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
