package study

import (
	"context"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/store"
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

// Costs returns what each of the given trials has cost or is expected to, whether or not it counts towards the
// budget. Queued, lost and retracted trials cost nothing.
func (s *Study) Costs(trials []Trial) []float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	costs, rate := make([]float64, len(trials)), s.ledger.purse().rate
	for i, t := range trials {
		if t.IsQueued() || t.State == store.Lost || t.State == store.Retracted {
			continue
		}
		if costs[i] = s.Spec.Outcomes.Cost(t.Outcomes); costs[i] <= 0 {
			costs[i] = rate * s.ledger.effort(t)
		}
	}
	return costs
}

// Surrogate returns the name of the method's surrogate, or "" if it has none.
func (a *Adviser) Surrogate() string {
	if surrogate := a.method.Record().Surrogate; surrogate != nil {
		return surrogate.Name
	}
	return ""
}
