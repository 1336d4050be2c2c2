package loop

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/indexed"
)

// models is what one step knows of the outcomes.
type models struct {
	objectives, constraints []*outcomeModel
	// rivals holds the trials that a new one must improve on: feasible ones, and then those with stand-ins.
	rivals []int
	// pending holds the trials that are left to the acquisition.
	pending []int
}

// fitAll fits the objectives and the constraints to the complete trials.
func (s *step) fitAll(ctx context.Context) (m models, err error) {
	s.forgetIfCorrected()
	for k := range s.history.Objectives + s.history.Constraints {
		model := s.fitted[k]
		if model == nil {
			if model = s.measured(k); model == nil {
				continue
			}
			model.data.State = s.next.Models[k]
			if err := model.fit(ctx, s.method.Surrogate); err != nil {
				return m, err
			}
		}
		s.fitted[k], s.next.Models[k], s.note = model, model.State, cmp.Or(s.note, model.Note)
		if k < s.history.Objectives {
			m.objectives = append(m.objectives, model)
		} else {
			m.constraints = append(m.constraints, model)
		}
	}
	if m.rivals, err = s.findRivals(ctx, m.constraints); err != nil {
		return m, err
	}
	for _, objective := range m.objectives {
		if err := s.findBest(ctx, objective, m.rivals); err != nil {
			return m, err
		}
	}
	return m, nil
}

// findRivals returns the feasible trials, with each setting at its highest fidelity only.
// Under noise a trial can meet a constraint by luck, so the models must agree, if they do for any.
func (s *step) findRivals(ctx context.Context, constraints []*outcomeModel) ([]int, error) {
	feasible := slices.DeleteFunc(s.indices(core.Complete), func(i int) bool { return s.overshoot(i) > 0 || s.isSuperseded(i) })
	if allowed := slices.DeleteFunc(slices.Clone(feasible), func(i int) bool { return s.ruledOut[i] }); len(allowed) > 0 {
		feasible = allowed // otherwise those that are ruled out stand for the nearest settings that are not
	}
	if s.reach(feasible); len(feasible) == 0 || len(constraints) == 0 || !s.task.Noisy && !s.isIndirect() {
		return feasible, nil
	}
	points, logChances := s.targets(feasible), make([]float64, len(feasible))
	for _, constraint := range constraints {
		if err := below(constraint, constraint.limit(), 0).addLog(ctx, points, logChances, nil); err != nil {
			return nil, err
		}
	}
	return indexed.Pick(feasible, SurelyMet(logChances)), nil
}

// SurelyMet returns the indices of the log chances of meeting the constraints that are 95% or more, or else of the highest.
func SurelyMet(logChances []float64) (indices []int) {
	if len(logChances) == 0 {
		return nil
	}
	bar := min(math.Log(0.95), slices.Max(logChances))
	for i, logChance := range logChances {
		if logChance >= bar {
			indices = append(indices, i)
		}
	}
	return indices
}

// findBest settles what counts as an objective's best result so far. Under noise the best
// measurement is mostly luck, and at a low fidelity it is biased, so the best prediction stands in for it.
func (s *step) findBest(ctx context.Context, m *outcomeModel, rivals []int) error {
	m.best, m.bestTrial = m.Warp.Apply(0), -1
	if len(rivals) == 0 {
		return nil
	}
	if !s.isIndirect() {
		const contenders = 128
		rivals = indexed.Pick(rivals, indexed.Lowest(m.outcomes(rivals), contenders))
		if !s.task.Noisy && m.data.Noise == nil {
			m.best, m.bestTrial = m.Warp.Apply(m.outcomes(rivals[:1])[0]), rivals[0]
			return nil
		}
	}
	prediction, err := s.prospects(ctx, m, rivals)
	if err != nil {
		return err
	}
	m.best = slices.Min(prediction.Mean)
	m.bestTrial = rivals[slices.Index(prediction.Mean, m.best)]
	return nil
}

type prospect struct{ mean, std float64 }

// prospects predicts the outcomes at the given trials' targets.
func (s *step) prospects(ctx context.Context, m *outcomeModel, trials []int) (core.Prediction, error) {
	if s.reached != nil {
		return m.predict(ctx, core.Query{X: s.targets(trials)}) // the cache outlives this step's part of the space
	}
	if m.prospects == nil {
		m.prospects = map[string]prospect{}
	}
	keys := make([]string, len(trials))
	var unknown []int
	for row, i := range trials {
		keys[row] = s.key(s.trials[i].Setting)
		if _, known := m.prospects[keys[row]]; !known {
			unknown = append(unknown, row)
		}
	}
	if len(unknown) > 0 {
		p, err := m.predict(ctx, core.Query{X: s.targets(indexed.Pick(trials, unknown))})
		if err != nil {
			return p, err
		}
		for k, row := range unknown {
			m.prospects[keys[row]] = prospect{p.Mean[k], p.Std[k]}
		}
	}
	all := core.Prediction{Mean: make([]float64, len(keys)), Std: make([]float64, len(keys))}
	for row, key := range keys {
		all.Mean[row], all.Std[row] = m.prospects[key].mean, m.prospects[key].std
	}
	return all, nil
}

// fitSide fits a model of something other than an objective or a constraint. These are numbered from 0.
func (s *step) fitSide(ctx context.Context, side int, trials []int, values []float64) (*outcomeModel, error) {
	model := s.newModel(s.history.Objectives+s.history.Constraints+side, trials, values)
	data := &model.data
	data.Neutral, data.Noisy, data.State = true, true, s.next.Models[data.Outcome]
	err := model.fit(ctx, s.method.Surrogate)
	s.next.Models[data.Outcome] = model.State
	return model, err
}
