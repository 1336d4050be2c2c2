package conformance

import (
	"context"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// guarded is a part whose every call is monitored, and whose every answer is
// checked for shape and finiteness.
type guarded[T any] struct {
	m    *monitor
	part T
}

func (g guarded[T]) Traits() core.Traits { return core.TraitsOf(g.part) }

type guardedSurrogate struct{ guarded[core.Surrogate] }

func guardSurrogate(m *monitor, part core.Surrogate) core.Surrogate {
	return guardedSurrogate{guarded[core.Surrogate]{m, part}}
}

func (g guardedSurrogate) Fit(ctx context.Context, data core.Data) (core.Fit, error) {
	m := g.m
	data.Columns, data.X = lend(m, "Data.Columns", data.Columns), lendPoints(m, "Data.X", data.X)
	data.Y, data.Noise, data.State = lend(m, "Data.Y", data.Y), lend(m, "Data.Noise", data.Noise), lend(m, "Data.State", data.State)
	fit, err := call(ctx, m, func(ctx context.Context) (core.Fit, error) { return g.part.Fit(ctx, data) })
	if err == nil {
		err = fit.Check(data)
	}
	if err != nil {
		return core.Fit{}, err
	}
	fit.Model = guardedModel{m, fit.Model}
	fit.Warp = core.Warp{From: take(m, "an earlier Fit.Warp", fit.Warp.From), To: take(m, "an earlier Fit.Warp", fit.Warp.To)}
	fit.Outliers = slices.Clone(fit.Outliers)
	fit.LengthScales, fit.State = take(m, "an earlier Fit.LengthScales", fit.LengthScales), take(m, "an earlier Fit.State", fit.State)
	return fit, nil
}

type guardedModel guarded[core.Model]

func (g guardedModel) Predict(ctx context.Context, query core.Query) (core.Prediction, error) {
	query.X, query.Against = lendPoints(g.m, "Query.X", query.X), lendPoints(g.m, "Query.Against", query.Against)
	p, err := call(ctx, g.m, func(ctx context.Context) (core.Prediction, error) { return g.part.Predict(ctx, query) })
	if err == nil {
		err = p.Check(query)
	}
	if err != nil {
		return core.Prediction{}, err
	}
	if !query.Gradients {
		p = core.Prediction{Mean: p.Mean, Std: p.Std, Cov: p.Cov}
	}
	return mapPrediction(p, func(name string, values []float64) []float64 { return take(g.m, "an earlier "+name, values) }), nil
}

func mapPrediction(p core.Prediction, f func(name string, values []float64) []float64) core.Prediction {
	return core.Prediction{
		Mean: f("Prediction.Mean", p.Mean), MeanGrad: f("Prediction.MeanGrad", p.MeanGrad),
		Std: f("Prediction.Std", p.Std), StdGrad: f("Prediction.StdGrad", p.StdGrad),
		Cov: f("Prediction.Cov", p.Cov), CovGrad: f("Prediction.CovGrad", p.CovGrad),
	}
}

type guardedAcquisition struct{ guarded[core.Acquisition] }

func guardAcquisition(m *monitor, part core.Acquisition) core.Acquisition {
	return guardedAcquisition{guarded[core.Acquisition]{m, part}}
}

func (g guardedAcquisition) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	s.Columns, s.X = lend(g.m, "Situation.Columns", s.Columns), lendPoints(g.m, "Situation.X", s.X)
	s.Pending, s.Sample = lendPoints(g.m, "Situation.Pending", s.Pending), lendPoints(g.m, "Situation.Sample", s.Sample)
	s.Objectives = slices.Clone(s.Objectives)
	for k, o := range s.Objectives {
		s.Objectives[k].Y = lend(g.m, "Objective.Y", o.Y)
		s.Objectives[k].Warp = core.Warp{From: lend(g.m, "Objective.Warp", o.Warp.From), To: lend(g.m, "Objective.Warp", o.Warp.To)}
	}
	plan, err := call(ctx, g.m, func(ctx context.Context) (core.Plan, error) { return g.part.Prepare(ctx, s) })
	if err == nil {
		err = plan.Check(s)
	}
	if err != nil {
		return core.Plan{}, err
	}
	plan.Scorer = guardedScorer{guarded[core.Scorer]{g.m, plan.Scorer}, g.Traits().Has(core.Gradients)}
	plan.Against.Data = take(g.m, "an earlier Plan.Against", plan.Against.Data)
	return plan, nil
}

type guardedScorer struct {
	guarded[core.Scorer]
	partials bool
}

func (g guardedScorer) Score(ctx context.Context, predictions []core.Prediction) (core.Scores, error) {
	predictions = slices.Clone(predictions)
	for k, p := range predictions {
		predictions[k] = mapPrediction(p, func(name string, values []float64) []float64 { return lend(g.m, name, values) })
	}
	scores, err := call(ctx, g.m, func(ctx context.Context) (core.Scores, error) { return g.part.Score(ctx, predictions) })
	if err == nil {
		err = scores.Check(predictions, g.partials)
	}
	if err != nil {
		return core.Scores{}, err
	}
	taken := core.Scores{Value: take(g.m, "an earlier Scores.Value", scores.Value)}
	if !g.partials {
		return taken, nil
	}
	for _, d := range scores.Partials {
		const name = "an earlier Scores.Partials"
		taken.Partials = append(taken.Partials, core.Partials{Mean: take(g.m, name, d.Mean), Std: take(g.m, name, d.Std), Cov: take(g.m, name, d.Cov)})
	}
	return taken, nil
}

type guardedOptimizer struct{ guarded[core.Optimizer] }

func guardOptimizer(m *monitor, part core.Optimizer) core.Optimizer {
	return guardedOptimizer{guarded[core.Optimizer]{m, part}}
}

func lendHistory(m *monitor, h core.History) core.History {
	h.Columns, h.X = lend(m, "History.Columns", h.Columns), lendPoints(m, "History.X", h.X)
	h.Y, h.Records, h.State = lend(m, "History.Y", h.Y), lend(m, "History.Records", h.Records), lend(m, "History.State", h.State)
	h.C, h.References, h.Efforts = lend(m, "History.C", h.C), lend(m, "History.References", h.References), lend(m, "History.Efforts", h.Efforts)
	return h
}

func (g guardedOptimizer) Recommend(ctx context.Context, h core.History) (int, error) {
	return call(ctx, g.m, func(ctx context.Context) (int, error) { return core.Recommend(ctx, g.part, lendHistory(g.m, h)) })
}

func (g guardedOptimizer) Suggest(ctx context.Context, h core.History) (core.Proposal, error) {
	m := g.m
	h = lendHistory(m, h)
	p, err := call(ctx, m, func(ctx context.Context) (core.Proposal, error) { return g.part.Suggest(ctx, h) })
	if err == nil {
		err = p.Check(h)
	}
	if err != nil {
		return core.Proposal{}, err
	}
	return core.Proposal{Point: take(m, "an earlier Proposal.Point", p.Point), State: take(m, "an earlier Proposal.State", p.State)}, nil
}
