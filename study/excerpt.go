package study

import (
	"context"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// Excerpt is a study as it would be with only some of its trials. It stays as it is while the study goes on.
type Excerpt struct{ study *Study }

// Excerpt returns the one with the given trials, which must not be modified afterwards.
func (s *Study) Excerpt(trials []Trial) Excerpt {
	part := &Study{Spec: s.Spec, ledger: newLedger(s.Spec)}
	s.mu.Lock()
	defer s.mu.Unlock()
	part.ledger.header.Seed, part.ledger.trials = s.ledger.header.Seed, trials
	return Excerpt{part}
}

// Best is like [Study.Best].
func (e Excerpt) Best() []Trial { return frontOf(e.study.Spec, e.study.ledger.trials) }

// BestPredicted is like [Study.BestPredicted].
func (e Excerpt) BestPredicted(ctx context.Context, forecaster *Adviser) ([]Estimate, error) {
	return e.study.BestPredicted(ctx, forecaster)
}

// Predict is like [Study.Predict]. The model knows nothing of the other trials.
func (e Excerpt) Predict(ctx context.Context, forecaster *Adviser, name string, settings []space.Setting) (loop.Forecast, error) {
	return e.study.Predict(ctx, forecaster, name, settings)
}

// Model returns the one that Predict would fit, which can predict many times.
func (e Excerpt) Model(ctx context.Context, forecaster *Adviser, name string) (Model, error) {
	return e.study.model(ctx, forecaster, name)
}
