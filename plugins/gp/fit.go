package gp

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core"
)

// fitter is what a surrogate keeps from one fit to the next, which saves work and changes no answer.
type fitter struct {
	evidence evidence
	// models holds the latest model of each outcome, whose factor the next may extend.
	models map[int]*model
}

// fit is exact for up to maxExact results, and beyond that uses at most the given number of inducing points.
func (f *fitter) fit(options Options, data core.Data, maxExact, inducing int) (core.Fit, error) {
	if kernels[options.Kernel] == nil {
		return core.Fit{}, fmt.Errorf("unknown kernel %q", options.Kernel)
	}
	data.Noise = options.knownNoise(data)
	measured, assumed := len(data.Y)-data.Assumed, data.Assumed
	if measured <= maxExact {
		inducing = 0
	}
	l := options.layout(data, maxExact)
	state, outliers, err := f.learn(learning{options, l, inducing}, data)
	if err != nil {
		return core.Fit{}, err
	}
	theta, w := state.theta, options.warp(without(data, disbelieved(data, outliers)))
	data.Y = slices.Clone(data.Y)
	for _, outlier := range outliers {
		data.Y[outlier.Row] = outlier.Value
	}
	fit := core.Fit{State: state.marshal(), Warp: w.at(theta[l.offset]).table(data.Y[:measured]), Outliers: outliers}
	if assumed > maxExact/2 {
		data = subset(data, chooseRows(data, measured, maxExact/2))
	}
	summarised := 0
	if inducing > 0 {
		inducing = max(min(inducing, maxProjections/int(state.rows)), 1)
		data, summarised = arrange(l, theta, data, int(state.rows), inducing)
	}
	o := options.outcomes(l, data)
	o.warp, o.guidance = w, options.guidance(data)

	m := f.model(data.Outcome)
	if err := m.summarise(l, theta, data.X.Slice(0, summarised), o, summaryKey{inducing, data.Seed}); err != nil {
		return core.Fit{}, err
	}
	if err := m.condition(l, theta, data.X, o); err != nil {
		return core.Fit{}, err
	}
	if data.Neutral && data.Noisy && inducing == 0 && !o.exact {
		m.solution.variance *= m.calibration(len(o.y) - o.assumed)
	}
	fit.Model, fit.Noise, fit.Note = m, m.typicalNoise(o), note(maxExact, inducing > 0, assumed > data.Assumed)
	for _, logScale := range theta[:len(data.Columns)] {
		fit.LengthScales = append(fit.LengthScales, math.Exp(logScale))
	}
	return fit, nil
}

// note holds no count that changes from trial to trial, so that it is shown once.
func note(maxExact int, sparse, dropped bool) string {
	var notes []string
	if sparse {
		notes = append(notes, fmt.Sprintf("with more than %d results the Gaussian process is sparse: it keeps the latest and those around the best, and summarises all the others at inducing points", maxExact))
	}
	if dropped {
		notes = append(notes, fmt.Sprintf("the Gaussian process assumes results for only the last %d pending and failed trials", maxExact/2))
	}
	return strings.Join(notes, "; ")
}

func (f *fitter) model(outcome int) *model {
	if f.models == nil {
		f.models = map[int]*model{}
	}
	if f.models[outcome] == nil {
		f.models[outcome] = &model{}
	}
	return f.models[outcome]
}
