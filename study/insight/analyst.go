package insight

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/store"
)

// Limits that keep an analysis quick.
const (
	// MostOutcomes is the number of objectives and constrained outcomes that get a model.
	MostOutcomes = 20
	// MostWeighed is the number of parameters beyond which their importance is left out.
	MostWeighed = 250
	// MostForecasters is the number that an analyst can keep busy.
	MostForecasters = 5
)

const seed core.Seed = 1

// Analysis is what a study's results say. It must not be modified.
type Analysis struct {
	// Ranked holds the results: first those of Best, and then the others from better to worse.
	Ranked []study.Trial
	// Best is as in [study.Study.Best]. So is Predicted for a noisy study, if there is a model of each objective.
	Best      []study.Trial
	Predicted []study.Estimate
	// Learned holds the results that the models are given, which are all unless there are very many.
	Learned []study.Trial
	// Anchor is the result through which slices go: the best one, predicted if there is such, or
	// of a Pareto set the most balanced, or failing those the nearest to feasible.
	Anchor study.Trial
	// Fidelity is the highest that a result has, at which the model is described, or 0.
	Fidelity float64
	// Axes describes each parameter.
	Axes []Axis
	// Outcomes holds the objectives and then the constrained outcomes, and Unmodelled names those beyond [MostOutcomes].
	Outcomes   []Outcome
	Unmodelled []string
}

// Outcome is what the model believes of one.
type Outcome struct {
	loop.Objective
	// Err says why there is no model, in which case the rest is empty. It wraps
	// [study.ErrNoContrast] unless the surrogate failed.
	Err error
	// Outliers holds the results that the model disbelieves.
	Outliers []study.Outlier
	// Note tells of an approximation that the model made.
	Note  string
	Check Check
	// Importance holds the total Sobol index of each parameter but the fidelity.
	// It is nil if the model is flat, or there are more than [MostWeighed].
	Importance []float64
	// Order lists the parameters that have more than one value, the most important first and the fidelity last.
	Order    []int
	Slices   []Slice
	Surfaces []Surface
}

// Analyst analyses one study, again and again as it goes on. It is safe for concurrent use.
type Analyst struct {
	study *study.Study
	// idle holds the forecasters that no fit is using.
	idle   chan *study.Adviser
	survey func() *survey

	mu sync.Mutex
	// last is the analysis of results, unless it is nil.
	last    *Analysis
	results []study.Trial
}

// NewAnalyst returns one that has the sole use of some forecasters, as [study.NewForecaster] makes.
// It fits as many models at a time as it has of those, which changes no answer.
func NewAnalyst(s *study.Study, forecasters ...*study.Adviser) *Analyst {
	a := &Analyst{study: s, idle: make(chan *study.Adviser, len(forecasters)), survey: sync.OnceValue(func() *survey { return newSurvey(s.Spec) })}
	for _, forecaster := range forecasters {
		a.idle <- forecaster
	}
	return a
}

// Analyse returns the analysis of the study's trials, which is the last one unless the results
// among them have changed or a surrogate failed. Its error is that of the context.
func (a *Analyst) Analyse(ctx context.Context, trials []study.Trial) (*Analysis, error) {
	results := slices.DeleteFunc(slices.Clone(trials), func(t study.Trial) bool { return t.State != store.Complete || t.Setting == nil })
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.last != nil && slices.EqualFunc(results, a.results, sameResult) {
		return a.last, nil
	}
	analysis, err := a.analyse(ctx, results)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err == nil {
		a.last, a.results = analysis, results
	}
	return analysis, nil
}

func sameResult(a, b study.Trial) bool {
	return a.Number == b.Number && slices.Compare(a.Setting, b.Setting) == 0 && maps.Equal(a.Outcomes, b.Outcomes)
}

// analyse also returns the surrogate's failures.
func (a *Analyst) analyse(ctx context.Context, results []study.Trial) (_ *Analysis, failures error) {
	file := a.study.Spec
	analysis := &Analysis{Best: a.study.Excerpt(results).Best()}
	if len(results) == 0 {
		return analysis, nil
	}
	analysis.Ranked = ranked(file, results, analysis.Best)
	analysis.Learned = learned(analysis.Ranked, file.Space.Dim())
	for _, t := range results {
		analysis.Fidelity = max(analysis.Fidelity, file.Level(t.Setting))
	}
	if file.Noisy && len(analysis.Best) > 0 {
		// An objective's own model fails for the same reason below.
		forecaster := <-a.idle
		analysis.Predicted, _ = a.study.Excerpt(analysis.Learned).BestPredicted(ctx, forecaster)
		a.idle <- forecaster
	}
	analysis.Anchor = analysis.anchor(file)
	analysis.Axes = a.survey().axes(analysis)
	cutter := newCutter(file.Space, analysis)
	for k, objective := range file.Modelled() {
		if k >= MostOutcomes {
			analysis.Unmodelled = append(analysis.Unmodelled, objective.Name)
			continue
		}
		o := Outcome{Objective: objective}
		err := a.describe(ctx, &o, cutter)
		if err == nil {
			o.Check, err = check(file, o.Name, analysis.Learned, a.learner(ctx, o.Name))
		}
		if err != nil {
			if o = (Outcome{Objective: objective, Err: err}); !errors.Is(err, study.ErrNoContrast) {
				failures = errors.Join(failures, err)
			}
		}
		analysis.Outcomes = append(analysis.Outcomes, o)
	}
	return analysis, failures
}

// learner fits a model of one outcome to some results alone, and describes it at some settings. It is safe for concurrent use.
type learner func(from []study.Trial, at []space.Setting) (loop.Forecast, error)

func (a *Analyst) learner(ctx context.Context, name string) learner {
	return func(from []study.Trial, at []space.Setting) (loop.Forecast, error) {
		forecaster := <-a.idle
		defer func() { a.idle <- forecaster }()
		return a.study.Excerpt(from).Predict(ctx, forecaster, name, at)
	}
}

// describe gives an outcome all but its check, from one fit.
func (a *Analyst) describe(ctx context.Context, o *Outcome, c *cutter) error {
	s, forecaster := a.survey(), <-a.idle
	defer func() { a.idle <- forecaster }()
	model, err := a.study.Excerpt(c.Learned).Model(ctx, forecaster, o.Name)
	if err != nil {
		return err
	}
	forecast, err := model.Predict(ctx, s.settings(c.Fidelity))
	if err != nil {
		return err
	}
	if o.Outliers, err = model.Outliers(ctx); err != nil {
		return err
	}
	o.Note, o.Importance = forecast.Note, s.importance(medians(forecast.Beliefs))
	for j, axis := range c.Axes {
		if len(axis.Values) > 1 {
			o.Order = append(o.Order, j)
		}
	}
	slices.SortStableFunc(o.Order, func(i, j int) int { return cmp.Compare(o.weight(j), o.weight(i)) })
	return o.cut(ctx, model, c, s.file.Fidelity != nil)
}

// weight returns a parameter's importance, or -1 if it has none.
func (o *Outcome) weight(j int) float64 {
	if j >= len(o.Importance) {
		return -1
	}
	return o.Importance[j]
}

func medians(beliefs []loop.Belief) []float64 {
	values := make([]float64, len(beliefs))
	for i, belief := range beliefs {
		values[i] = belief.Quantile(0.5)
	}
	return values
}

// Prediction is the median of a belief and its 95% interval.
type Prediction struct{ Median, Low, High float64 }

func predictionOf(b loop.Belief) Prediction {
	return Prediction{b.Quantile(0.5), b.Quantile(0.025), b.Quantile(0.975)}
}
