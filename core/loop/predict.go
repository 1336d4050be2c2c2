package loop

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/normal"
)

// Recommend returns the index of the trial that the method would now stand
// by, or -1 if none is feasible. On a task with noise or a fidelity, that is the one with
// the surrogate's best prediction, or an optimizer's own [core.Recommendation]; otherwise it is [Loop.Best].
// Calling it does not change later suggestions.
func (l *Loop) Recommend(ctx context.Context) (int, error) {
	switch {
	case !l.task.Noisy && l.fidelity == nil || l.best < 0 || !l.hasContrast():
		return l.best, nil
	case core.TraitsOf(l.method.Optimizer).Has(core.Recommendation):
		return retry(ctx, l, func() (int, error) { return l.optimizerRecommendation(ctx) })
	case l.method.Surrogate == nil:
		return l.best, nil
	}
	return retry(ctx, l, func() (int, error) { return l.newStep(l.task.Space).recommend(ctx) })
}

func (s *step) recommend(ctx context.Context) (int, error) {
	m, err := s.fitAll(ctx)
	if err != nil {
		return -1, err
	}
	return m.objectives[0].bestTrial, nil
}

// Forecast holds what the surrogate believes of one objective at some settings.
type Forecast struct {
	Beliefs []Belief
	// Outliers holds the indices of the trials whose results the surrogate disbelieves.
	Outliers []int
	// Note tells of an approximation, and is usually empty.
	Note string
}

// Predict fits the surrogate afresh to objective k of the complete trials, and
// describes it at the given settings. It does not change later suggestions.
func (l *Loop) Predict(ctx context.Context, k int, settings []space.Setting) (Forecast, error) {
	if l.method.Surrogate == nil {
		return Forecast{}, errors.New("the method has no surrogate to predict with")
	}
	if k < 0 || k >= l.history.Objectives {
		return Forecast{}, fmt.Errorf("there is no objective %d", k)
	}
	if !l.hasContrast() {
		return Forecast{}, errors.New("a prediction needs at least two different results")
	}
	delete(l.fitted, k) // the fit may reuse its storage
	return retry(ctx, l, func() (Forecast, error) {
		model := l.measured(k)
		// An interval that leaves out noise would be too narrow, whatever the user expects.
		model.data.Neutral, model.data.Noisy = true, true
		if err := model.fit(ctx, l.method.Surrogate); err != nil {
			return Forecast{}, err
		}
		forecast := Forecast{Note: model.Note}
		for _, outlier := range model.Outliers {
			if outlier.Value != model.data.Y[outlier.Row] {
				forecast.Outliers = append(forecast.Outliers, model.trials[outlier.Row])
			}
		}
		const batch = 4096
		for start := 0; start < len(settings); start += batch {
			p, err := model.predict(ctx, core.Query{X: l.task.Space.Encode(settings[start:min(start+batch, len(settings))]...)})
			if err != nil {
				return Forecast{}, err
			}
			for i, mean := range p.Mean {
				forecast.Beliefs = append(forecast.Beliefs, Belief{model: model, objective: l.task.Objectives[k], mean: mean, std: p.Std[i]})
			}
		}
		return forecast, nil
	})
}

// Belief is the distribution of an objective's noise-free value at one setting, in the user's units and sign.
type Belief struct {
	model     *outcomeModel
	objective Objective
	// mean and std describe a normal distribution on the model's scale.
	mean, std float64
}

// Measured returns the belief about a new measurement, which includes its noise.
func (b Belief) Measured() Belief {
	b.std = math.Sqrt(b.std*b.std + b.model.Noise)
	return b
}

// at returns the value that lies z deviations above the centre.
func (b Belief) at(z float64) float64 {
	return b.objective.loss(b.model.scale.undo(b.model.Warp.Undo(b.mean + b.objective.loss(z)*b.std)))
}

// Quantile returns the value below which the objective lies with probability p.
func (b Belief) Quantile(p float64) float64 { return b.at(math.Sqrt2 * math.Erfinv(2*p-1)) }

// Mean returns the expected value.
func (b Belief) Mean() float64 {
	if len(b.model.Warp.From) == 0 {
		return b.at(0)
	}
	const width, reach = 0.125, 48
	mean := 0.0
	for i := -reach; i <= reach; i++ {
		z := float64(i) * width
		mean += b.at(z) * (normal.PDF(z) * width)
	}
	return mean
}

// Below returns the probability that the objective is below a threshold.
func (b Belief) Below(threshold float64) float64 {
	z, _ := normal.Standardize(b.model.level(b.objective.loss(threshold)), b.mean, b.std)
	return normal.CDF(b.objective.loss(z))
}

// LogChanceMet returns the log probability that a constraint is met, for a belief about the amount by which it is broken.
func (b Belief) LogChanceMet() float64 {
	z, _ := normal.Standardize(b.model.limit(), b.mean, b.std)
	logChance, _ := normal.LogCDF(z)
	return logChance
}
