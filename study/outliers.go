package study

import (
	"context"
	"errors"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/indexed"
	"github.com/bolab-project/bolab/study/store"
)

// Outlier is a result that the model disbelieves.
type Outlier struct {
	Trial   Trial
	Outcome string
	// Expected is what the model would have measured there.
	Expected loop.Belief
}

// Outliers returns the results that the model disbelieves.
func (m Model) Outliers(ctx context.Context) ([]Outlier, error) {
	forecast, err := m.Predict(ctx, nil)
	if err != nil {
		return nil, err
	}
	trials := indexed.Pick(m.trials, forecast.Outliers)
	if forecast, err = m.Predict(ctx, settingsOf(trials)); err != nil {
		return nil, err
	}
	outliers := make([]Outlier, len(trials))
	for i, t := range trials {
		outliers[i] = Outlier{t, m.outcome, forecast.Beliefs[i].Measured()}
	}
	return outliers, nil
}

// MayHaveOutliers reports whether [Study.Outliers] is worth a model: the method uses one, and there are several results.
func (s *Study) MayHaveOutliers() bool {
	const least = 5
	return s.Spec.Method.Optimizer == nil && s.Tally().Complete >= least
}

// mostScreened is the number of the latest results that [Study.Outliers] looks at, so that it stays quick.
const mostScreened = 500

// Outliers returns those of the latest and the best results that look wrong, in an objective or a constrained outcome.
func (s *Study) Outliers(ctx context.Context, forecaster *Adviser) (outliers []Outlier, err error) {
	results := slices.DeleteFunc(s.Trials(), func(t Trial) bool { return t.State != store.Complete || t.Setting == nil })
	slices.SortFunc(results, byEnd)
	best := s.Best()
	results = slices.Concat(results[max(len(results)-mostScreened, 0):], best[:min(len(best), mostScreened/5)])
	slices.SortFunc(results, func(a, b Trial) int { return a.Number - b.Number })
	excerpt := s.Excerpt(slices.CompactFunc(results, func(a, b Trial) bool { return a.Number == b.Number }))
	for _, target := range s.Spec.Modelled() {
		model, err := excerpt.Model(ctx, forecaster, target.Name)
		if errors.Is(err, ErrNoContrast) {
			continue
		} else if err != nil {
			return nil, err
		}
		found, err := model.Outliers(ctx)
		if err != nil {
			return nil, err
		}
		outliers = append(outliers, found...)
	}
	return outliers, nil
}
