package loop

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/indexed"
)

// situation returns what the acquisition is to know. It has no points if there are no rivals.
func (s *step) situation(ctx context.Context, m models) (core.Situation, error) {
	if len(m.rivals) == 0 {
		return core.Situation{}, nil
	}
	situation := core.Situation{
		Columns: s.history.Columns, X: s.targets(m.rivals), Pending: s.history.X.Select(m.pending),
		Seed: s.seed.For("acquisition", 0),
	}
	for _, model := range m.objectives {
		objective, err := s.objectiveState(ctx, model, m.rivals)
		if err != nil {
			return situation, err
		}
		situation.Objectives = append(situation.Objectives, objective)
	}
	if len(m.objectives) > 1 {
		s.setReferences(m, situation.Objectives)
	}
	if slices.Contains(core.TraitsOf(s.method.Acquisition).Needs, core.Sample) {
		situation.Sample = s.spread()
	}
	return situation, nil
}

func (s *step) objectiveState(ctx context.Context, model *outcomeModel, rivals []int) (core.Objective, error) {
	o := core.Objective{Model: model.Model, Traits: core.TraitsOf(s.method.Surrogate), Best: model.best, Noise: model.Noise, Warp: model.Warp}
	if !s.isIndirect() {
		o.Y = model.outcomes(rivals)
		for i, y := range o.Y {
			o.Y[i] = model.Warp.Apply(y)
		}
		return o, nil
	}
	prediction, err := s.prospects(ctx, model, rivals)
	if err != nil {
		return o, err
	}
	// A result at a low fidelity, or at another setting, is a noisy measurement of the one that counts.
	best := indexed.Lowest(prediction.Mean, 1)[0]
	o.Y, o.Best, o.Noise = prediction.Mean, prediction.Mean[best], o.Noise+prediction.Std[best]*prediction.Std[best]
	return o, nil
}

// setReferences gives each objective the task's reference, or else one a little beyond the front.
// That alone would hide any part of the front that lies further out, so every third step has one far beyond all results.
func (s *step) setReferences(m models, objectives []core.Objective) {
	results := make([][]float64, len(m.rivals))
	for row := range results {
		for _, o := range objectives {
			results[row] = append(results[row], o.Warp.Undo(o.Y[row]))
		}
	}
	for k, inferred := range pareto.Reference(results) {
		if y := m.objectives[k].believed; len(s.trials)%3 == 0 {
			inferred = max(inferred, 2*slices.Max(y)-slices.Min(y))
		}
		objectives[k].Reference = objectives[k].Warp.Apply(inferred)
		if given := s.history.References[k]; !math.IsNaN(given) {
			objectives[k].Reference = m.objectives[k].level(given)
		}
	}
}

// spread returns points from all over the part of the space in which the step searches.
func (s *step) spread() core.Points {
	const size = 512
	rng := s.seed.For("spread", 0).Rand()
	if !s.isListed() {
		return s.within.Sample(rng, size)
	}
	all := s.listed().points
	return all.Select(rng.Perm(all.Len())[:min(size, all.Len())])
}

// anchors returns the points around which the search looks closely, the most promising first:
// the best results, those on the front, or those that come nearest to meeting the constraints.
func (s *step) anchors(m models, situation core.Situation) core.Points {
	const count = 8
	measured := slices.IndexFunc(m.rivals, func(i int) bool { return s.trials[i].Status != core.Complete })
	if measured < 0 {
		measured = len(m.rivals)
	}
	switch {
	case measured == 0:
		complete := s.indices(core.Complete)
		violations := make([]float64, len(complete))
		for row, i := range complete {
			violations[row] = s.violation(i)
		}
		return s.targets(indexed.Pick(complete, indexed.Lowest(violations, count)))
	case len(m.objectives) == 1:
		return situation.X.Select(indexed.Lowest(situation.Objectives[0].Y[:measured], count))
	}
	front := s.undominated(m.rivals[:measured])
	return s.targets(indexed.Pick(front, s.seed.For("anchors", 0).Rand().Perm(len(front))[:min(len(front), 4*count)]))
}

// lengthScales returns for each column the shortest of the objectives' length scales, or nil if they have none.
func (m models) lengthScales() []float64 {
	shortest := slices.Clone(m.objectives[0].LengthScales)
	for _, model := range m.objectives[1:] {
		for j := range min(len(shortest), len(model.LengthScales)) {
			shortest[j] = min(shortest[j], model.LengthScales[j])
		}
	}
	return shortest
}
