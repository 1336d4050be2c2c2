package study

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/indexed"
	"github.com/bolab-project/bolab/study/spec"
)

// Estimate is a trial, and the belief about the true value of each objective at its setting.
type Estimate struct {
	Trial   Trial
	Beliefs []loop.Belief
}

// BestPredicted is like [Study.Best] for the true values that the model expects.
// Under noise the best measurements are partly luck.
func (s *Study) BestPredicted(ctx context.Context, forecaster *Adviser) ([]Estimate, error) {
	trials, err := s.likelyFeasible(ctx, forecaster, contenders(s.Spec, s.Trials()))
	if err != nil {
		return nil, err
	}
	settings, estimates, means := settingsOf(trials), make([]Estimate, len(trials)), make([][]float64, len(trials))
	for i, t := range trials {
		estimates[i].Trial = t
	}
	for _, objective := range s.Spec.Objectives {
		forecast, err := s.Predict(ctx, forecaster, objective.Name, settings)
		if err != nil {
			return nil, err
		}
		for i, belief := range forecast.Beliefs {
			estimates[i].Beliefs, means[i] = append(estimates[i].Beliefs, belief), append(means[i], loss(objective, belief.Mean()))
		}
	}
	var best []Estimate
	for _, i := range unbeaten(means, cmp.Compare) {
		// Replicates share a prediction.
		if len(best) == 0 || best[len(best)-1].Trial.Setting.Key() != settings[i].Key() {
			best = append(best, estimates[i])
		}
	}
	return best, nil
}

// likelyFeasible returns those of some feasible trials that have not met the limits by luck.
func (s *Study) likelyFeasible(ctx context.Context, forecaster *Adviser, trials []Trial) ([]Trial, error) {
	logChances := make([]float64, len(trials))
	for k, limit := range s.Spec.Limits {
		k += len(s.Spec.Objectives)
		model, err := s.modelOf(ctx, forecaster, loop.Objective{Name: limit.Text}, func(t Trial) (float64, float64) {
			measured := s.Spec.Measured(t.Setting, t.Outcomes)
			return measured.Outcomes[k], measured.Errors[k]
		})
		if errors.Is(err, ErrNoContrast) {
			continue
		} else if err != nil {
			return nil, err
		}
		forecast, err := model.Predict(ctx, settingsOf(trials))
		if err != nil {
			return nil, err
		}
		for i, belief := range forecast.Beliefs {
			logChances[i] += belief.LogChanceMet()
		}
	}
	return indexed.Pick(trials, loop.SurelyMet(logChances)), nil
}

func settingsOf(trials []Trial) []space.Setting {
	settings := make([]space.Setting, len(trials))
	for i, t := range trials {
		settings[i] = t.Setting
	}
	return settings
}

// contenders returns the trials that may be predicted to be the best, from the best measured.
func contenders(file *spec.Study, trials []Trial) []Trial {
	// A trial that so many others have beaten will not be predicted to beat them all.
	const most = 4096
	rivals := rivalsOf(file, trials)
	points, order := make([][]float64, len(rivals)), make([]int, len(rivals))
	for i, t := range rivals {
		points[i], order[i] = t.losses(file), i
	}
	ranks := pareto.Ranks(points)
	slices.SortStableFunc(order, func(a, b int) int { return ranks[a] - ranks[b] })
	kept := make([]Trial, min(len(order), most))
	for i := range kept {
		kept[i] = *rivals[order[i]]
	}
	return kept
}

// Predict fits a model to every result for the named outcome, and describes it at the given settings.
func (s *Study) Predict(ctx context.Context, forecaster *Adviser, name string, settings []space.Setting) (loop.Forecast, error) {
	model, err := s.model(ctx, forecaster, name)
	if err != nil {
		return loop.Forecast{}, err
	}
	return model.Predict(ctx, settings)
}
