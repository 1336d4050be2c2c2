package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Estimate is a trial, and the belief about the true value of each objective at its setting.
type Estimate struct {
	Trial   Trial
	Beliefs []loop.Belief
}

// BestPredicted is like [Study.Best] for the true values that the model expects.
// Under noise the best measurements are partly luck.
func (s *Study) BestPredicted(ctx context.Context, forecaster *Adviser) ([]Estimate, error) {
	release, err := s.Hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	trials := contenders(s.Spec, s.Trials())
	settings, estimates, means := make([]space.Setting, len(trials)), make([]Estimate, len(trials)), make([][]float64, len(trials))
	for i, t := range trials {
		settings[i], estimates[i].Trial = t.Setting, t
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

// ErrNoContrast is wrapped by the error for an outcome that the results say too little about.
var ErrNoContrast = errors.New("a prediction needs at least two different results")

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
	whole := s.Spec.Task()
	task := loop.Task{Space: whole.Space, Objectives: []loop.Objective{target}, Fidelity: whole.Fidelity, Noisy: whole.Noisy}
	model, err := forecaster.newLoop(task, seed)
	if err != nil {
		return loop.Forecast{}, err
	}
	different := map[float64]bool{}
	for _, t := range s.Trials() {
		v, measured := t.Outcomes[target.Name]
		if !measured || t.State != store.Complete {
			continue
		}
		if len(different) < 2 {
			different[v] = true
		}
		se := outcome.Values(t.Outcomes).Get(outcome.ErrorName(target.Name))
		if _, err := model.Add(loop.Trial{Setting: t.Setting, Status: core.Complete, Outcomes: []float64{v}, Errors: []float64{se}}); err != nil {
			return loop.Forecast{}, err
		}
	}
	if len(different) < 2 {
		return loop.Forecast{}, fmt.Errorf("%s: %w", target.Name, ErrNoContrast)
	}
	return model.Predict(ctx, 0, settings)
}
