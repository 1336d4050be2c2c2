package insight

import (
	"context"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
)

// Check is how well a model predicts results that it has not seen. Each prediction comes from a fit
// that knows nothing of that setting: not its replicates, its other rungs, nor hyperparameters learned from them.
type Check struct {
	// Settings counts the different settings, whatever their fidelity.
	Settings int
	// Folds counts the fits. It equals Settings for leave-one-out, and is 0 if they are fewer than [LeastSettings].
	Folds int
	Held  []Held
	// Skill is the share by which the squared error is less than that of guessing the mean of the
	// other results. With a fidelity, that is the mean of those at about the same one.
	Skill float64
	// Correlation is that of the ranks of the predictions and the results, within each fidelity.
	Correlation float64
}

// Held is a result that was held out.
type Held struct {
	Trial    study.Trial
	Measured float64
	// Prediction includes the noise of a measurement, and Below is the probability that it gave to a lower one.
	Prediction
	Below float64
	// guess is the mean of the other results.
	guess float64
}

// LeastSettings is the number below which a check would say nothing.
const LeastSettings = 5

// foldsFor returns how many fits are affordable.
func foldsFor(settings, results, parameters int) int {
	switch {
	case settings <= 10 || settings*results*max(parameters, 25) <= 100*100*25:
		return settings
	case results <= 500:
		return 10
	}
	return 5
}

func check(file *spec.Study, name string, results []study.Trial, learn learner) (Check, error) {
	results = slices.DeleteFunc(slices.Clone(results), func(t study.Trial) bool { _, ok := t.Outcomes[name]; return !ok })
	groups, count := groupsOf(file, results)
	c := Check{Settings: count}
	if count < LeastSettings {
		return c, nil
	}
	c.Folds = foldsFor(count, len(results), file.Space.Dim())
	lots := seed.Rand().Perm(count)
	held := make([][]Held, c.Folds)
	folds, failed := errgroup.WithContext(context.Background())
	folds.SetLimit(MostForecasters)
	for fold := 0; fold < c.Folds && failed.Err() == nil; fold++ {
		var known, hidden []study.Trial
		for i, t := range results {
			if lots[groups[i]]%c.Folds == fold {
				hidden = append(hidden, t)
			} else {
				known = append(known, t)
			}
		}
		folds.Go(func() (err error) {
			held[fold], err = holdOut(file, name, known, hidden, learn)
			return err
		})
	}
	if err := folds.Wait(); err != nil {
		return Check{}, err
	}
	c.Held = slices.Concat(held...)
	slices.SortFunc(c.Held, func(a, b Held) int { return a.Trial.Number - b.Trial.Number })
	c.Skill, c.Correlation = skill(c.Held), correlation(file, c.Held)
	return c, nil
}

// groupsOf numbers the results' settings, whatever their fidelity.
func groupsOf(file *spec.Study, results []study.Trial) (groups []int, count int) {
	numbers := map[string]int{}
	for _, t := range results {
		setting := t.Setting
		if file.Fidelity != nil {
			setting = setting[:len(setting)-1]
		}
		key := setting.Key()
		if _, seen := numbers[key]; !seen {
			numbers[key] = len(numbers)
		}
		groups = append(groups, numbers[key])
	}
	return groups, len(numbers)
}

func holdOut(file *spec.Study, name string, known, hidden []study.Trial, learn learner) ([]Held, error) {
	settings := make([]space.Setting, len(hidden))
	for i, t := range hidden {
		settings[i] = t.Setting
	}
	forecast, err := learn(known, settings)
	constant := errors.Is(err, study.ErrNoContrast)
	if err != nil && !constant {
		return nil, err
	}
	held, guess := make([]Held, len(hidden)), guesser(file, name, known)
	for i, t := range hidden {
		h := Held{Trial: t, Measured: t.Outcomes[name], guess: guess(t)}
		if constant {
			// The one result that differs is the hardest to predict, and must not drop out of the score.
			only := known[0].Outcomes[name]
			h.Prediction = Prediction{only, only, only}
			if h.Measured > only {
				h.Below = 1
			}
		} else {
			belief := forecast.Beliefs[i].Measured()
			h.Prediction, h.Below = predictionOf(belief), belief.Below(h.Measured)
		}
		if h.Measured == h.Median {
			h.Below = 0.5 // even if the interval has no width
		}
		held[i] = h
	}
	return held, nil
}

// rungOf is equal for fidelities within a factor of about two, and for all trials if there is none.
func rungOf(file *spec.Study, t study.Trial) int {
	if file.Fidelity == nil {
		return 0
	}
	return int(math.Round(math.Log2(file.Level(t.Setting) / file.Fidelity.High)))
}

// guesser returns what one would guess of a trial without looking at its parameters. Knowing only that
// more effort helps would beat the mean of all results, so it goes by those of the trial's rung if there are any.
func guesser(file *spec.Study, name string, known []study.Trial) func(study.Trial) float64 {
	var all mean
	rungs := map[int]mean{}
	for _, t := range known {
		rung := rungOf(file, t)
		all, rungs[rung] = all.with(t.Outcomes[name]), rungs[rung].with(t.Outcomes[name])
	}
	return func(t study.Trial) float64 {
		if own, ok := rungs[rungOf(file, t)]; ok {
			return own.value
		}
		return all.value
	}
}

// mean is a running one, which cannot overflow.
type mean struct{ value, count float64 }

func (m mean) with(v float64) mean {
	return mean{m.value + (v/(m.count+1) - m.value/(m.count+1)), m.count + 1}
}
