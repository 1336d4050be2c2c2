package conformance

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
)

// setting is a kind of situation.
type setting struct {
	objectives, pending int
	// demanding puts the reference out of every result's reach.
	demanding bool
}

// plain is the setting that every acquisition must handle.
var plain = setting{objectives: 1}

// situationOf returns the situation after data, with the reference model. Each
// further objective has data's outcomes in another order, and a warp.
func situationOf(s *acquisitionSession, data core.Data, in setting) (core.Situation, error) {
	situation := core.Situation{
		Columns: data.Columns, X: data.X, Pending: scatter(data.Columns, in.pending, "pending"), Seed: seed.For("acquisition", len(data.Y)),
	}
	if slices.Contains(s.traits.Needs, core.Sample) {
		situation.Sample = scatter(data.Columns, 64, "sample")
	}
	for k := range in.objectives {
		fit, err := reference{}.Fit(s.ctx, data)
		if err != nil {
			return situation, err
		}
		o := core.Objective{Model: fit.Model, Traits: reference{}.Traits(), Y: data.Y, Best: slices.Min(data.Y), Noise: fit.Noise}
		if k > 0 {
			o.Warp = core.Warp{From: []float64{-1, 0, 3}, To: []float64{-1, 0, 1}}
		}
		if in.demanding {
			o.Reference = o.Best - 1
		} else if in.objectives > 1 {
			o.Reference = slices.Max(data.Y) + 0.5
		}
		situation.Objectives = append(situation.Objectives, o)
		data.Y = slices.Concat(data.Y[1:], data.Y[:1])
	}
	return situation, nil
}

// prepared is a plan with the situation that it was made for.
type prepared struct {
	core.Plan
	ctx       context.Context
	situation core.Situation
}

func prepare(s *acquisitionSession, part core.Acquisition, data core.Data, in setting) (prepared, error) {
	situation, err := situationOf(s, data, in)
	if err != nil {
		return prepared{}, err
	}
	plan, err := part.Prepare(s.ctx, situation)
	return prepared{plan, s.ctx, situation}, err
}

func (p prepared) scoreAt(points core.Points) ([]core.Prediction, core.Scores, error) {
	var predictions []core.Prediction
	for _, o := range p.situation.Objectives {
		prediction, err := o.Model.Predict(p.ctx, core.Query{X: points, Against: p.Against, Draw: p.Draw})
		if err != nil {
			return nil, core.Scores{}, err
		}
		predictions = append(predictions, prediction)
	}
	scores, err := p.Scorer.Score(p.ctx, predictions)
	return predictions, scores, err
}

// settingChecks returns the checks of the settings that an acquisition may declare that it handles.
func settingChecks() []acquisitionCheck {
	return []acquisitionCheck{
		{
			name: "several objectives", requires: []core.Capability{core.Objectives}, run: handlesObjectives,
			expected: "all that holds for one objective to hold for each of three, even if no result is better than the reference",
			fix:      "take a prediction and give derivatives for every objective, and allow for an empty front",
		},
		{
			name: "pending trials", requires: []core.Capability{core.Conditioning}, run: handlesPending,
			expected: "a lower score at a point once it is pending, and all that holds without pending trials",
			fix:      "set the plan against the pending points, and average the score over joint draws of their outcomes",
		},
	}
}

func handlesObjectives(s *acquisitionSession) error {
	if err := keepsTheRules(s, setting{objectives: 3}); err != nil {
		return err
	}
	if err := acceptsSituation(s, plainData(12), setting{objectives: 2, demanding: true}); err != nil {
		return fmt.Errorf("with no result better than the reference: %w", err)
	}
	return shortRun(s.ctx, loop.Method{Surrogate: reference{}, Acquisition: s.part}, loop.Shape{Objectives: 2})
}

func handlesPending(s *acquisitionSession) error {
	in := setting{objectives: 1, pending: 3}
	if s.traits.Has(core.Objectives) {
		in.objectives = 2
	}
	if err := keepsTheRules(s, in); err != nil {
		return err
	}
	if err := avoidsPending(s, in); err != nil {
		return err
	}
	return shortRun(s.ctx, loop.Method{Surrogate: reference{}, Acquisition: s.part, Batch: loop.Conditioning}, loop.Shape{Objectives: in.objectives})
}

// keepsTheRules repeats, in another setting, the checks that every acquisition has passed in the plain one.
func keepsTheRules(s *acquisitionSession, in setting) error {
	if err := keepsToItsNeeds(s, in); err != nil {
		return err
	}
	rules := []func(sample) error{prefersLower, scoresPointwise, acceptsHopelessness, acceptsCertainty}
	if s.traits.Has(core.Gradients) {
		rules = append(rules, hasPartials)
	}
	for k := range in.objectives {
		trial, err := newSample(s, in, k)
		for i := 0; err == nil && i < len(rules); i++ {
			err = rules[i](trial)
		}
		if err != nil {
			return fmt.Errorf("objective %d: %w", k, err)
		}
	}
	for _, odd := range oddities() {
		if err := acceptsSituation(s, odd.data, in); err != nil {
			return fmt.Errorf("with %s: %w", odd.name, err)
		}
	}
	return repeatsPlans(s, in)
}

// avoidsPending excuses a plan that draws a function, as that spreads a batch by itself.
func avoidsPending(s *acquisitionSession, in setting) error {
	data := plainData(6)
	var means []float64
	for _, each := range []setting{{objectives: in.objectives}, in} {
		p, err := prepare(s, s.part, data, each)
		if err != nil || p.Draw != 0 {
			return err
		}
		_, scores, err := p.scoreAt(scatter(data.Columns, in.pending, "pending"))
		if err != nil {
			return err
		}
		means = append(means, floats.Sum(scores.Value)/float64(in.pending))
	}
	if before, after := means[0], means[1]; after >= before-roundingTolerance*math.Abs(before) {
		return fmt.Errorf("some points score %.6g on average, and %.6g once they are pending", before, after)
	}
	return nil
}
