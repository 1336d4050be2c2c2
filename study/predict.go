package study

import (
	"cmp"
	"context"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/study/store"
)

// Best returns the complete trial with the best measured objective, if there is one.
func (s *Study) Best() (Trial, bool) { return bestOf(s.Spec.Objectives[0], s.Trials()) }

// BestPredicted returns the complete trial whose true value the model expects
// to be the best, and that belief. Under noise the best measurement is partly luck.
func (s *Study) BestPredicted(ctx context.Context, forecaster *Adviser) (Trial, loop.Belief, error) {
	// A trial that so many others have beaten will not be predicted to beat them all.
	const contenders = 4096
	objective := s.Spec.Objectives[0]
	trials := s.measuring(objective.Name)
	slices.SortStableFunc(trials, func(a, b Trial) int {
		return compare(objective, a.Outcomes[objective.Name], b.Outcomes[objective.Name])
	})
	settings := make([]space.Setting, min(len(trials), contenders))
	for i := range settings {
		settings[i] = trials[i].Setting
	}
	forecast, err := s.Predict(ctx, forecaster, objective.Name, settings)
	if err != nil {
		return Trial{}, loop.Belief{}, err
	}
	best, bestMean := 0, forecast.Beliefs[0].Mean()
	for i, belief := range forecast.Beliefs {
		if mean := belief.Mean(); compare(objective, mean, bestMean) < 0 {
			best, bestMean = i, mean
		}
	}
	return trials[best], forecast.Beliefs[best], nil
}

// Predict fits a model to every result for the named outcome, and describes it at the given settings.
func (s *Study) Predict(ctx context.Context, forecaster *Adviser, name string, settings []space.Setting) (loop.Forecast, error) {
	names := s.Spec.Outcomes.All()
	k := sheet.Match(name, names)
	if k < 0 {
		return loop.Forecast{}, refuse("%q is not an outcome%s", name, spelling.Hint(name, names))
	}
	target := loop.Objective{Name: names[k]}
	if k < len(s.Spec.Objectives) {
		target = s.Spec.Objectives[k]
	}
	if err := forecaster.open(ctx); err != nil {
		return loop.Forecast{}, err
	}
	s.mu.Lock()
	seed := *cmp.Or(s.Spec.Seed, s.ledger.header.Seed, new(uint64))
	s.mu.Unlock()
	model, err := forecaster.newLoop([]loop.Objective{target}, seed)
	if err != nil {
		return loop.Forecast{}, err
	}
	for _, t := range s.measuring(target.Name) {
		if _, err := model.Add(t.measured(target.Name)); err != nil {
			return loop.Forecast{}, err
		}
	}
	return model.Predict(ctx, 0, settings)
}

// measuring returns the complete trials that have a value for an outcome.
func (s *Study) measuring(name string) []Trial {
	return slices.DeleteFunc(s.Trials(), func(t Trial) bool {
		_, has := t.Outcomes[name]
		return !has || t.State != store.Complete
	})
}
