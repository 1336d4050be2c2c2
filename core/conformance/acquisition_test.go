package conformance

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/normal"
)

type planner struct {
	traits core.Traits
	plan   func(core.Situation) (core.Plan, error)
}

func (p planner) Traits() core.Traits { return p.traits }

func (p planner) Prepare(_ context.Context, s core.Situation) (core.Plan, error) { return p.plan(s) }

func (p planner) part() core.Acquisition { return p }

type scorerFunc func(core.Prediction) core.Scores

func (f scorerFunc) Score(_ context.Context, p []core.Prediction) (core.Scores, error) {
	return f(p[0]), nil
}

// ofGain returns an acquisition that is a formula of best − mean and the deviation.
func ofGain(scale core.Scale, f func(gain, std float64) (score, dMean, dStd float64), provides ...core.Capability) func() core.Acquisition {
	return planner{providing(provides...), func(s core.Situation) (core.Plan, error) {
		return core.Plan{Scale: scale, Scorer: core.Formula(func(mean, std float64) (score, dMean, dStd float64) {
			return f(s.Objectives[0].Best-mean, std)
		})}, nil
	}}.part
}

func valued(scale core.Scale, f func(gain, std float64) float64) func() core.Acquisition {
	return ofGain(scale, func(gain, std float64) (score, dMean, dStd float64) { return f(gain, std), 0, 0 })
}

func textbookEI(gain, std float64) (score, dMean, dStd float64) {
	std = max(std, 1e-9)
	z := gain / std
	return max(gain*normal.CDF(z)+std*normal.PDF(z), 0), -normal.CDF(z), normal.PDF(z)
}

func ei(gain, std float64) float64 { score, _, _ := textbookEI(gain, std); return score }

// boundAfter returns a confidence bound that first does something with its situation.
func boundAfter(do func(core.Situation) error) func() core.Acquisition {
	return planner{plan: func(s core.Situation) (core.Plan, error) {
		plan, _ := bound{}.Prepare(context.Background(), s)
		return plan, do(s)
	}}.part
}

func failIf(condition bool) error {
	if condition {
		return errors.New("refused")
	}
	return nil
}

// correlated scores the covariance with the first point, and gives dCov as its derivative.
func correlated(dCov float64, needs ...core.Capability) func() core.Acquisition {
	score := func(p core.Prediction) core.Scores {
		all := func(v float64) []float64 { return slices.Repeat([]float64{v}, len(p.Mean)) }
		return core.Scores{Value: floats.SubTo(all(0), p.Cov, p.Mean), Partials: []core.Partials{{Mean: all(-1), Std: all(0), Cov: all(dCov)}}}
	}
	return planner{core.Traits{Provides: []core.Capability{core.Gradients}, Needs: needs}, func(s core.Situation) (core.Plan, error) {
		return core.Plan{Scorer: scorerFunc(score), Against: s.X.Slice(0, 1)}, nil
	}}.part
}

func scoring(f scorerFunc) func() core.Acquisition {
	return planner{plan: func(core.Situation) (core.Plan, error) { return core.Plan{Scorer: f}, nil }}.part
}

// weighted scores the sum of the objectives' means, each times its weight, and gives -1 as every derivative.
type weighted [3]float64

func (w weighted) Score(_ context.Context, predictions []core.Prediction) (core.Scores, error) {
	all := func(v float64) []float64 { return slices.Repeat([]float64{v}, len(predictions[0].Mean)) }
	scores := core.Scores{Value: all(0)}
	for k, p := range predictions {
		floats.AddScaled(scores.Value, w[k], p.Mean)
		scores.Partials = append(scores.Partials, core.Partials{Mean: all(-1), Std: all(0), Cov: make([]float64, len(p.Cov))})
	}
	return scores, nil
}

// summing declares traits, and edits a plan that minimises the sum of the means.
func summing(traits core.Traits, edit func(core.Situation, *core.Plan) error) func() core.Acquisition {
	return planner{traits, func(s core.Situation) (core.Plan, error) {
		plan := core.Plan{Scorer: weighted{-1, -1, -1}}
		err := edit(s, &plan)
		return plan, err
	}}.part
}

func capabilityFlaws(t *testing.T) []flaw[core.Acquisition] {
	several, conditioning := providing(core.Gradients, core.Objectives), providing(core.Conditioning)
	needing := func(needs ...core.Capability) core.Traits {
		return core.Traits{Provides: []core.Capability{core.Gradients, core.Objectives, core.Conditioning}, Needs: needs}
	}
	draw := func(s core.Situation, p *core.Plan) error { p.Draw = s.Seed; return nil }
	weighing := func(w weighted) func(core.Situation, *core.Plan) error {
		return func(_ core.Situation, p *core.Plan) error { p.Scorer = w; return nil }
	}
	return []flaw[core.Acquisition]{
		{name: "a declared draw", part: summing(needing(core.Draws), draw)},
		{name: "a declared sample", part: summing(core.Traits{Needs: []core.Capability{core.Sample}}, func(s core.Situation, _ *core.Plan) error {
			return failIf(s.Sample.Len() == 0)
		})},
		{"needing an optimizer's capability", "opens", `needs "fidelity"`, summing(needing(core.Fidelity), draw)},
		{"an undeclared sample", "prepares and scores", "refused", boundAfter(func(s core.Situation) error { return failIf(s.Sample.Len() == 0) })},
		{"an undeclared draw", "asks only for what it needs", "wants a draw", summing(several, draw)},
		{"an undeclared query for a draw", "asks only for what it needs", "for a draw", boundAfter(func(s core.Situation) error {
			_, _ = s.Objectives[0].Model.Predict(t.Context(), core.Query{X: s.X, Draw: 1})
			return nil
		})},
		{"a draw against points", "asks only for what it needs", "both", summing(needing(core.Draws, core.Covariance), func(s core.Situation, p *core.Plan) error {
			p.Against = s.X
			return draw(s, p)
		})},
		{"only the first objective", "several objectives", "for 1 objectives, want 3", ofGain(core.Positive, textbookEI, core.Gradients, core.Objectives)},
		{"maximising one objective", "several objectives", "objective 2: a mean equal", summing(several, weighing(weighted{-1, -1, 1}))},
		{"one objective's slope", "several objectives", "objective 1: at mean", summing(several, weighing(weighted{-1, -2, -1}))},
		{"needing a front", "several objectives", "no result better", summing(several, func(s core.Situation, _ *core.Plan) error {
			return failIf(len(s.Objectives) > 1 && s.Objectives[0].Reference < s.Objectives[0].Best)
		})},
		{"ignoring pending trials", "pending trials", "once they are pending", ofGain(core.Positive, textbookEI, core.Conditioning)},
		{"few results and pending trials", "pending trials", "with one point", summing(conditioning, func(s core.Situation, _ *core.Plan) error {
			return failIf(s.Pending.Len() > s.X.Len())
		})},
	}
}

func TestAcquisition(t *testing.T) {
	flaws := []flaw[core.Acquisition]{
		{name: "a textbook EI", part: ofGain(core.Positive, textbookEI, core.Gradients)},
		{name: "single precision", part: ofGain(core.Positive, func(gain, std float64) (score, dMean, dStd float64) {
			score, dMean, dStd = textbookEI(single(gain), single(std))
			return single(score), single(dMean), single(dStd)
		}, core.Gradients)},
		{name: "pure exploration", part: valued(core.Positive, func(_, std float64) float64 { return std })},
		{name: "a declared need", part: correlated(1, core.Covariance)},
		{"providing a need", "opens", `provides "covariance"`, planner{traits: providing(core.Covariance)}.part},
		{"no scorer", "prepares and scores", "no scorer", planner{plan: func(core.Situation) (core.Plan, error) { return core.Plan{}, nil }}.part},
		{"one score for all", "prepares and scores", "has 1 values, want 7", scoring(func(core.Prediction) core.Scores { return core.Scores{Value: []float64{1}} })},
		{"an undeclared plan", "asks only for what it needs", "wants the covariance", correlated(1)},
		{"an undeclared query", "asks only for what it needs", "for gradients", boundAfter(func(s core.Situation) error {
			_, _ = s.Objectives[0].Model.Predict(t.Context(), core.Query{X: s.X, Gradients: true})
			return nil
		})},
		{"maximising", "prefers lower outcomes", "3 deviations worse", valued(core.Positive, func(gain, std float64) float64 { return ei(-gain, std) })},
		{"scaling by the batch", "ignores the rest of a batch", "alone", scoring(func(p core.Prediction) core.Scores {
			return core.Scores{Value: floats.ScaleTo(slices.Clone(p.Std), 1/floats.Sum(p.Std), p.Std)}
		})},
		{"the wrong sign of a slope", "gradients", "by the mean", ofGain(core.Signed, func(gain, std float64) (_, _, _ float64) { return gain + std, 1, 1 }, core.Gradients)},
		{"the variance's slope", "gradients", "by the std", ofGain(core.Signed, func(gain, std float64) (_, _, _ float64) { return gain + std*std, -1, 1 }, core.Gradients)},
		{"no slope by the covariance", "gradients", "by the covariance", correlated(0, core.Covariance)},
		{"dividing by 0", "zero deviation", "score is NaN", valued(core.Positive, func(gain, std float64) float64 { return normal.CDF(gain / std) })},
		{"the logarithm of 0", "a mean 50 deviations worse", "score is -Inf", valued(core.Logarithmic, func(gain, std float64) float64 { return math.Log(ei(gain, std)) })},
		{"a gain below 0", "keeps to its scale", "count as 0", valued(core.Positive, func(gain, std float64) float64 { return ei(gain, std) - 1e-3 })},
		{"unseeded", "repeats after a restart", "the score", valued(core.Signed, func(gain, _ float64) float64 { return gain + 1e-9*rand.Float64() })},
		{"no short runs", "a short run", "refused", boundAfter(func(s core.Situation) error { return failIf(s.X.Len() == 5) })},
		{"sorting the outcomes", "leaves arguments and answers alone", "Objective.Y", boundAfter(func(s core.Situation) error { slices.Sort(s.Objectives[0].Y); return nil })},
		{"scoring in place", "leaves arguments and answers alone", "Prediction.Mean", scoring(func(p core.Prediction) core.Scores {
			floats.Scale(-1, p.Mean)
			return core.Scores{Value: p.Mean}
		})},
	}
	for name, trap := range traps {
		flaws = append(flaws, flaw[core.Acquisition]{name, name, "refused", boundAfter(func(s core.Situation) error {
			return failIf(trap(core.Data{Columns: s.Columns, X: s.X, Y: s.Objectives[0].Y}))
		})})
	}
	prove(t, Acquisition, append(flaws, capabilityFlaws(t)...))
}
