package loop

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Account is what lay behind a suggestion. It is empty if no model had a part in that.
type Account struct {
	// Beliefs holds those of the model that made the choice, at each setting, and Chosen that at the choice.
	Beliefs []Belief
	Chosen  Belief
	// Best is the value to improve on, in the user's units, or NaN while no trial is feasible.
	Best float64
	// Unit is the size of one unit of the model's scale in the user's, or NaN if the model has a warp.
	Unit float64
	// Verdicts holds that of the method's acquisition, and then those of the others.
	Verdicts []Verdict
}

// Verdict is what an acquisition makes of a model.
type Verdict struct {
	// Choice is where its search ended, and Score is the score there.
	Choice space.Setting
	Score  float64
	// Scores holds what the search maximised, weights included, at each setting.
	Scores []float64
	// Logarithmic tells logarithms from [core.Signed] scores.
	Logarithmic bool
}

// Outcome maps a value on the model's scale to the user's units and sign.
func (a Account) Outcome(z float64) float64 {
	sure := a.Chosen
	sure.mean = z
	return sure.at(0)
}

// AskWhy is like Ask, without a fallback, and also describes the model and the scores at some
// settings. Each of the other acquisitions makes the choice that it would have made in the method's place.
// The task must have one objective and no fidelity, and no trial may be pending or failed.
func (l *Loop) AskWhy(ctx context.Context, settings []space.Setting, others ...core.Acquisition) (Suggestion, Account, error) {
	if l.history.Objectives > 1 || l.fidelity != nil || l.statuses[core.Pending]+l.statuses[core.Failed] > 0 {
		return Suggestion{}, Account{}, errors.New("an account needs one objective, no fidelity, and no pending or failed trial")
	}
	var s *step
	var account Account
	setting, err := retry(ctx, l, func() (setting space.Setting, err error) {
		clear(l.fitted) // so that it tells whether the step used a model
		s, account = l.stepWith(l.method.Acquisition), Account{}
		if setting, err = s.suggest(ctx); err == nil && len(l.fitted) > 0 {
			account, err = s.account(ctx, setting, l.task.Space.Encode(settings...), others)
		}
		return setting, err
	})
	if err != nil {
		return Suggestion{}, Account{}, err
	}
	return l.accept(s, setting), account, nil
}

// stepWith returns the next step under some acquisition, which prepares only once. All such steps share their fits.
func (l *Loop) stepWith(acquisition core.Acquisition) *step {
	twin := *l
	if acquisition != nil {
		twin.method.Acquisition = &preparedOnce{Acquisition: acquisition}
	}
	return twin.newStep(l.task.Space)
}

// account describes the choice that s has just made.
func (s *step) account(ctx context.Context, choice space.Setting, points core.Points, others []core.Acquisition) (Account, error) {
	for _, model := range s.fitted {
		prediction, err := model.predict(ctx, core.Query{X: points})
		if err != nil {
			return Account{}, err
		}
		model.Model = predicted{model.Model, points, core.Prediction{Mean: slices.Clone(prediction.Mean), Std: slices.Clone(prediction.Std)}}
	}
	a, err := s.describe(ctx, s.fitted[0], choice, points)
	if err != nil {
		return a, err
	}
	verdict, err := s.verdict(ctx, choice, points)
	a.Verdicts = append(a.Verdicts, verdict)
	for i := 0; err == nil && i < len(others); i++ {
		other := s.stepWith(others[i])
		if choice, err = other.suggest(ctx); err == nil {
			verdict, err = other.verdict(ctx, choice, points)
			a.Verdicts = append(a.Verdicts, verdict)
		}
	}
	return a, err
}

// describe returns an account without verdicts.
func (s *step) describe(ctx context.Context, model *outcomeModel, choice space.Setting, points core.Points) (Account, error) {
	var beliefs []Belief
	for _, x := range []core.Points{s.within.Encode(choice), points} {
		p, err := model.predict(ctx, core.Query{X: x})
		if err != nil {
			return Account{}, err
		}
		for i, mean := range p.Mean {
			beliefs = append(beliefs, Belief{model: model, objective: s.task.Objectives[0], mean: mean, std: p.Std[i]})
		}
	}
	a := Account{Beliefs: beliefs[1:], Chosen: beliefs[0], Best: math.NaN(), Unit: math.NaN()}
	if model.bestTrial >= 0 {
		a.Best = a.Outcome(model.best)
	}
	if len(model.Warp.From) == 0 {
		a.Unit = model.data.Unit
	}
	return a, nil
}

// verdict scores points with the models and the plan by which s has just made a choice.
func (s *step) verdict(ctx context.Context, choice space.Setting, points core.Points) (v Verdict, err error) {
	m, err := s.fitAll(ctx)
	if err != nil {
		return v, err
	}
	score, _, err := s.score(ctx, m)
	if err != nil {
		return v, err
	}
	chosen, _, err := score.evaluate(ctx, s.within.Encode(choice), false)
	if err != nil {
		return v, err
	}
	v = Verdict{Choice: choice, Score: chosen[0], Logarithmic: score.isLogarithmic()}
	v.Scores, _, err = score.evaluate(ctx, points, false)
	return v, err
}

// preparedOnce is an acquisition that keeps to its first plan.
type preparedOnce struct {
	core.Acquisition
	plan core.Plan
}

func (p *preparedOnce) Traits() core.Traits { return core.TraitsOf(p.Acquisition) }

func (p *preparedOnce) Prepare(ctx context.Context, situation core.Situation) (_ core.Plan, err error) {
	if p.plan.Scorer == nil {
		p.plan, err = p.Acquisition.Prepare(ctx, situation)
	}
	return p.plan, err
}

// predicted is a model that remembers one plain prediction, which most acquisitions would ask for again.
type predicted struct {
	core.Model
	points     core.Points
	prediction core.Prediction
}

func (p predicted) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	if !query.Gradients && query.Draw == 0 && query.Against.Len() == 0 && slices.Equal(query.X.Data, p.points.Data) {
		return p.prediction, nil
	}
	return p.Model.Predict(ctx, query)
}
