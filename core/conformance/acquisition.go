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
		opens[core.Acquisition](core.Traits{
			Provides: []core.Capability{core.Gradients, core.Conditioning, core.StandIns, core.Objectives},
			Needs:    append(reference{}.Traits().Provides, core.Sample),
		}),
		{
			name: "prepares and scores", essential: true, run: preparesAndScores,
			expected: "a finite score for each point, in batches of 7, 1 and 500",
			fix:      "return one score per point, with its derivatives if gradients are declared",
		},
		{
			name: "asks only for what it needs", run: func(s *acquisitionSession) error { return keepsToItsNeeds(s, plain) },
			expected: "no use of a surrogate's capability that is not among its needs",
			fix:      "declare the need, or look at the objective's traits before asking",
		},
	}
	closing := []acquisitionCheck{
		{
			name: "repeats after a restart", run: func(s *acquisitionSession) error { return repeatsPlans(s, plain) }, fix: repeatFix,
			expected: "the same bytes from a used and a fresh part, given the same situation",
		},
		runs(func(s *acquisitionSession) (loop.Method, error) {
			return loop.Method{Surrogate: reference{}, Acquisition: s.part}, nil
		}),
		keepsOff[core.Acquisition](),
		speed(timeAcquisition),
	}
	odd := oddChecks(func(s *acquisitionSession, data core.Data) error { return acceptsSituation(s, data, plain) })
	return runSuite(ctx, subject, guardAcquisition, slices.Concat(basics, scoreChecks(), odd, settingChecks(), closing))
}

func acceptsSituation(s *acquisitionSession, data core.Data, in setting) error {
	p, err := prepare(s, s.part, data, in)
	if err == nil {
		_, _, err = p.scoreAt(probes(data))
	}
	return err
}

func preparesAndScores(s *acquisitionSession) error {
	p, err := prepare(s, s.part, plainData(12), plain)
	if err != nil {
		return err
	}
	for _, m := range []int{7, 1, 500} {
		if _, _, err := p.scoreAt(scatter(p.situation.Columns, m, "batch")); err != nil {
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
	case query.Draw != 0 && !m.traits.Has(core.Draws):
		m.refusal = errors.New("it asked the model for a draw")
	}
	if m.refusal != nil {
		return core.Prediction{}, m.refusal
	}
	return m.Model.Predict(ctx, query)
}

func keepsToItsNeeds(s *acquisitionSession, in setting) error {
	situation, err := situationOf(s, plainData(12), in)
	if err != nil {
		return err
	}
	traits := core.Traits{Provides: slices.Clone(s.traits.Needs)}
	if in.pending > 0 && !traits.Has(core.Draws) {
		traits.Provides = append(traits.Provides, core.Covariance)
	}
	var models []*strictModel
	for k, o := range situation.Objectives {
		models = append(models, &strictModel{Model: o.Model, traits: traits})
		situation.Objectives[k].Model, situation.Objectives[k].Traits = models[k], traits
	}
	plan, err := s.part.Prepare(s.ctx, situation)
	for _, model := range models {
		err = cmp.Or(model.refusal, err)
	}
	switch {
	case err != nil:
		return err
	case plan.Against.Len() > 0 && !traits.Has(core.Covariance):
		return fmt.Errorf("its plan wants the covariance against %d points", plan.Against.Len())
	case plan.Draw != 0 && !traits.Has(core.Draws):
		return errors.New("its plan wants a draw")
	case plan.Draw != 0 && plan.Against.Len() > 0:
		return errors.New("its plan wants both a draw and a covariance, which do not go together")
	}
	_, _, err = prepared{plan, s.ctx, situation}.scoreAt(scatter(situation.Columns, 7, "batch"))
	return err
}

func repeatsPlans(s *acquisitionSession, in setting) error {
	answerStep := func(part core.Acquisition, i int) (answer, error) {
		data := plainData(10 + i)
		p, err := prepare(s, part, data, in)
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
	situation, err := situationOf(s, sampleData(numericColumns(6), 50), plain)
	if err != nil {
		return "", err
	}
	p := prepared{ctx: s.ctx, situation: situation}
	plans, err := rate(func() (err error) {
		p.Plan, err = s.part.Prepare(s.ctx, situation)
		return err
	})
	if err != nil {
		return "", err
	}
	predictions, _, err := p.scoreAt(scatter(situation.Columns, 10, "batch"))
	if err != nil {
		return "", err
	}
	scores, err := rate(func() error {
		_, err := p.Scorer.Score(s.ctx, predictions)
		return err
	})
	return fmt.Sprintf("%s plans/s for 50 points in 6 columns; %s scorings/s of 10 points", plans, scores), err
}
