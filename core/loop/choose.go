package loop

import (
	"context"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/search"
	"github.com/bolab-project/bolab/core/space"
)

// choose is Bayesian optimisation: fit the models, prepare the acquisition, and maximise it.
func (s *step) choose(ctx context.Context) (space.Setting, error) {
	m, err := s.fitAll(ctx)
	if err != nil {
		return nil, err
	}
	if setting := s.remeasure(m); setting != nil {
		s.note = "repeats a setting whose result was far better than the others suggest"
		return setting, nil
	}
	var trust *trustRegion
	if s.method.TrustRegion && !s.isListed() {
		if trust = s.replayTrust(m.objectives[0]); trust.isStarting() {
			return s.fillGap()
		}
		m.objectives[0] = trust.localise(m.objectives[0])
	}
	isStuck := s.method.Escape && trust == nil && s.isStuck(m)
	isConstrained := len(m.constraints) > 0 && len(m.rivals) > 0
	if isConstrained {
		m.objectives[0] = demanding(m.objectives[0])
	}
	if err := s.assumeUnfinished(ctx, &m); err != nil {
		return nil, err
	}
	score, situation, err := s.score(ctx, m)
	switch {
	case err != nil:
		return nil, err
	case len(m.rivals) == 0 && len(m.constraints) == 0:
		return s.fillGap() // no trial has measured a constraint
	case s.isListed():
		return s.bestListed(ctx, score)
	}
	problem := s.problem(m, situation, score)
	if trust != nil {
		trust.confine(&problem, m.objectives[0])
	}
	if isConstrained {
		if err := s.approach(ctx, m, &problem); err != nil {
			return nil, err
		}
	}
	var found search.Result
	if isStuck {
		found, err = s.escape(ctx, problem)
	}
	if err == nil && found.Point == nil {
		found, err = search.Maximize(ctx, problem, s.method.Search, s.seed.For("search", 0))
	}
	if err != nil {
		return nil, err
	}
	if found.Point == nil {
		return s.fillGap()
	}
	return s.within.Decode(found.Point), nil
}

// problem returns the search for the highest score in the step's whole space.
func (s *step) problem(m models, situation core.Situation, score *scoring) search.Problem {
	return search.Problem{
		Space:        s.within,
		Score:        score.evaluate,
		Gradients:    core.TraitsOf(s.method.Surrogate).Has(core.Gradients) && core.TraitsOf(s.method.Acquisition).Has(core.Gradients),
		Tolerance:    score.tolerance(),
		Anchors:      s.anchors(m, situation),
		LengthScales: m.lengthScales(),
		Taken:        s.isRepeat,
	}
}

// bestListed scores every setting that may be suggested.
func (s *step) bestListed(ctx context.Context, score *scoring) (space.Setting, error) {
	barred := s.uses
	if s.task.Noisy {
		barred = map[string]int{}
		for _, i := range s.indices(core.Pending, core.Failed) {
			barred[s.key(s.trials[i].Setting)]++
		}
	}
	open, err := s.listed().filter(func(key string) bool { return barred[key] == 0 })
	if err != nil {
		return s.fillGap()
	}
	best, _, err := search.Best(ctx, score.evaluate, open.points)
	return open.settings[best], err
}
