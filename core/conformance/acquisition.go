package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
)

type (
	acquisitionCheck   = check[core.Acquisition]
	acquisitionSession = session[core.Acquisition]
)

// Acquisition checks an acquisition.
func Acquisition(ctx context.Context, subject Subject[core.Acquisition]) iter.Seq[Result] {
	basics := []acquisitionCheck{
		opens[core.Acquisition](core.Gradients),
		{
			name: "prepares and scores", essential: true, run: preparesAndScores,
			expected: "a finite score for each point, in batches of 7, 1 and 500",
			fix:      "return one score per point, with its derivatives if gradients are declared",
		},
		{
			name: "asks only for what it needs", run: keepsToItsNeeds,
			expected: "no use of a surrogate's capability that is not among its needs",
			fix:      "declare the need, or look at the objective's traits before asking",
		},
	}
	closing := []acquisitionCheck{
		{
			name: "repeats after a restart", run: repeatsPlans, fix: repeatFix,
			expected: "the same bytes from a used and a fresh part, given the same situation",
		},
		runs(func(s *acquisitionSession) (loop.Method, error) {
			return loop.Method{Surrogate: reference{}, Acquisition: s.part}, nil
		}),
		keepsOff[core.Acquisition](),
		speed(timeAcquisition),
	}
	odd := oddChecks(func(s *acquisitionSession, data core.Data) error {
		p, err := prepare(s.ctx, s.part, data)
		if err == nil {
			_, _, err = p.scoreAt(probes(data))
		}
		return err
	})
	return runSuite(ctx, subject, guardAcquisition, slices.Concat(basics, scoreChecks(), odd, closing))
}

// situationOf returns the situation after data, with the reference model.
func situationOf(ctx context.Context, data core.Data) (core.Situation, error) {
	fit, err := reference{}.Fit(ctx, data)
	return core.Situation{
		Columns: data.Columns, X: data.X, Seed: seed.For("acquisition", len(data.Y)),
		Objectives: []core.Objective{{Model: fit.Model, Traits: reference{}.Traits(), Y: data.Y, Best: slices.Min(data.Y), Noise: fit.Noise}},
	}, err
}

// prepared is a plan with the objective that it was made for.
type prepared struct {
	core.Plan
	ctx       context.Context
	columns   []core.Column
	objective core.Objective
}

func prepare(ctx context.Context, part core.Acquisition, data core.Data) (prepared, error) {
	situation, err := situationOf(ctx, data)
	if err != nil {
		return prepared{}, err
	}
	plan, err := part.Prepare(ctx, situation)
	return prepared{plan, ctx, data.Columns, situation.Objectives[0]}, err
}

func (p prepared) score(prediction core.Prediction) (core.Scores, error) {
	return p.Scorer.Score(p.ctx, []core.Prediction{prediction})
}

func (p prepared) scoreAt(points core.Points) (core.Prediction, core.Scores, error) {
	prediction, err := p.objective.Model.Predict(p.ctx, core.Query{X: points, Against: p.Against})
	if err != nil {
		return prediction, core.Scores{}, err
	}
	scores, err := p.score(prediction)
	return prediction, scores, err
}

func preparesAndScores(s *acquisitionSession) error {
	p, err := prepare(s.ctx, s.part, plainData(12))
	if err != nil {
		return err
	}
	for _, m := range []int{7, 1, 500} {
		if _, _, err := p.scoreAt(scatter(p.columns, m, "batch")); err != nil {
			return fmt.Errorf("in a batch of %d: %w", m, err)
		}
	}
	return nil
}

// strictModel refuses what its traits do not provide, and remembers having done so.
type strictModel struct {
	core.Model
	traits  core.Traits
	refusal error
}

func (m *strictModel) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	switch {
	case query.Gradients && !m.traits.Has(core.Gradients):
		m.refusal = errors.New("it asked the model for gradients")
	case query.Against.Len() > 0 && !m.traits.Has(core.Covariance):
		m.refusal = errors.New("it asked the model for covariance")
	}
	if m.refusal != nil {
		return core.Prediction{}, m.refusal
	}
	return m.Model.Predict(ctx, query)
}

func keepsToItsNeeds(s *acquisitionSession) error {
	data := plainData(12)
	situation, err := situationOf(s.ctx, data)
	if err != nil {
		return err
	}
	objective := &situation.Objectives[0]
	model := &strictModel{Model: objective.Model, traits: core.Traits{Provides: s.traits.Needs}}
	objective.Model, objective.Traits = model, model.traits
	plan, err := s.part.Prepare(s.ctx, situation)
	if err = cmp.Or(model.refusal, err); err != nil {
		return err
	}
	if plan.Against.Len() > 0 && !model.traits.Has(core.Covariance) {
		return fmt.Errorf("its plan wants the covariance against %d points", plan.Against.Len())
	}
	_, _, err = prepared{plan, s.ctx, data.Columns, *objective}.scoreAt(scatter(data.Columns, 7, "batch"))
	return err
}

func repeatsPlans(s *acquisitionSession) error {
	answerStep := func(part core.Acquisition, i int) (answer, error) {
		data := plainData(10 + i)
		p, err := prepare(s.ctx, part, data)
		if err != nil {
			return answer{}, err
		}
		_, scores, err := p.scoreAt(probes(data))
		var partials []float64
		for _, d := range scores.Partials {
			partials = slices.Concat(partials, d.Mean, d.Std, d.Cov)
		}
		return answer{arrays: []array{{"the plan's points", p.Against.Data}, {"the score", scores.Value}, {"a derivative", partials}}}, err
	}
	return answerAndReplay(s, 3, answerStep)
}

func timeAcquisition(s *acquisitionSession) (string, error) {
	situation, err := situationOf(s.ctx, sampleData(numericColumns(6), 50))
	if err != nil {
		return "", err
	}
	p := prepared{ctx: s.ctx, objective: situation.Objectives[0]}
	plans, err := rate(func() (err error) {
		p.Plan, err = s.part.Prepare(s.ctx, situation)
		return err
	})
	if err != nil {
		return "", err
	}
	prediction, _, err := p.scoreAt(scatter(situation.Columns, 10, "batch"))
	if err != nil {
		return "", err
	}
	scores, err := rate(func() error {
		_, err := p.score(prediction)
		return err
	})
	return fmt.Sprintf("%s plans/s for 50 points in 6 columns; %s scorings/s of 10 points", plans, scores), err
}
