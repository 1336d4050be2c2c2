package loop

import (
	"context"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/search"
	"github.com/bolab-project/bolab/core/space"
)

// choose is Bayesian optimisation: fit the models, prepare the acquisition, and maximise it.
func (s *step) choose(ctx context.Context) (space.Setting, error) {
	var trust *trustRegion
	if s.method.TrustRegion && !s.isListed() {
		if trust = s.replayTrust(); trust.isStarting() {
			return s.fillGap()
		}
	}
	objective, err := s.fitObjective(ctx)
	if err != nil {
		return nil, err
	}
	if trust != nil {
		objective = trust.localise(objective)
	}
	if objective, err = s.assumeUnfinished(ctx, objective); err != nil {
		return nil, err
	}
	score, err := s.prepare(ctx, objective)
	if err != nil {
		return nil, err
	}
	if s.statuses[core.Failed] > 0 {
		if score.success, err = s.fitSuccess(ctx); err != nil {
			return nil, err
		}
	}
	if s.isListed() {
		return s.bestListed(ctx, score)
	}
	problem := search.Problem{
		Space:        s.within,
		Score:        score.evaluate,
		Gradients:    core.TraitsOf(s.method.Surrogate).Has(core.Gradients) && core.TraitsOf(s.method.Acquisition).Has(core.Gradients),
		Tolerance:    score.tolerance(),
		Anchors:      objective.leaders(anchors),
		LengthScales: objective.LengthScales,
		Taken:        s.isRepeat,
	}
	if trust != nil {
		trust.confine(&problem, objective)
	}
	found, err := search.Maximize(ctx, problem, s.method.Search, s.seed.For("search", 0))
	if err != nil {
		return nil, err
	}
	if found.Point == nil {
		return s.fillGap()
	}
	return s.within.Decode(found.Point), nil
}

// anchors is the number of best points around which the search looks closely.
const anchors = 8

// bestListed scores every setting that may be suggested.
func (s *step) bestListed(ctx context.Context, score *scoring) (space.Setting, error) {
	barred := s.uses
	if s.task.Noisy {
		barred = map[string]int{}
		for _, i := range s.indices(core.Pending, core.Failed) {
			barred[s.trials[i].Setting.Key()]++
		}
	}
	open, err := s.listed().filter(func(key string) bool { return barred[key] == 0 })
	if err != nil {
		return s.fillGap()
	}
	best, _, err := search.Best(ctx, score.evaluate, open.points)
	return open.settings[best], err
}

// assumeUnfinished refits the objective with a stand-in for each pending and
// failed trial, so that the acquisition loses interest in those points.
func (s *step) assumeUnfinished(ctx context.Context, model *outcomeModel) (*outcomeModel, error) {
	unfinished := s.indices(core.Pending, core.Failed)
	if len(unfinished) == 0 {
		return model, nil
	}
	points := s.history.X.Select(unfinished)
	prediction, err := model.predict(ctx, core.Query{X: points})
	if err != nil {
		return nil, err
	}
	believer := s.method.Batch == Believer || s.method.Batch == "" && core.TraitsOf(s.method.Surrogate).Has(core.Covariance)
	standIns, best := make([]float64, len(unfinished)), model.best
	for k, i := range unfinished {
		z := prediction.Mean[k]
		switch {
		case s.trials[i].Status == core.Failed:
			// A little worse than expected: the worst value would put a cliff in the model.
			z = math.Max(z, model.best) + prediction.Std[k]
		case !believer:
			z = math.Max(z, model.Warp.Apply(0))
		}
		standIns[k], best = model.Warp.Undo(z), min(best, z)
	}
	s.fitted = nil // the refit may reuse its storage
	refitted, err := s.fit(ctx, model.dataWith(points, standIns))
	if err != nil {
		return nil, err
	}
	refitted.scale, refitted.best = model.scale, refitted.Warp.Apply(model.Warp.Undo(best))
	return refitted, nil
}
