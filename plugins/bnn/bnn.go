package bnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// BNN is a Bayesian neural network. It trains afresh at every fit, and keeps no state.
type BNN struct {
	Units int  `option:"units" min:"1" max:"1024" doc:"most hidden units; with many inputs there are fewer"`
	Steps int  `option:"steps" min:"1" max:"1000" doc:"Gauss-Newton steps of training"`
	Warp  bool `option:"warp" doc:"learn a transformation that spreads out the best results and tames the worst"`
}

// New returns a BNN with the default options.
func New() BNN { return BNN{Units: 64, Steps: 12, Warp: true} }

// Traits implements the optional method that [core.TraitsOf] looks for.
func (BNN) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Covariance, core.KnownNoise, core.Draws}}
}

const (
	// mostWeights limits the units, though never to fewer than leastUnits.
	mostWeights, leastUnits = 2048, 8
	// mostEntries limits the rows times the weights.
	mostEntries = 1 << 23
	// earlyRows is the number of rows that all but the last steps of training see.
	earlyRows = 256
)

// Fit implements [core.Surrogate].
func (b BNN) Fit(ctx context.Context, data core.Data) (fit core.Fit, err error) {
	if b.Units < 1 || b.Steps < 1 {
		return fit, errors.New("a network needs at least one unit and one step")
	}
	m := b.newModel(data)
	rows, limit := byUse(data), max(mostEntries/len(m.net.weights), 1)
	measured := len(rows)
	if measured > limit {
		rows = rows[:limit]
		fit.Note = fmt.Sprintf("the neural network used %d of %d results: the best, and a random sample of the others", limit, measured)
	}
	if fit.Warp, err = b.train(ctx, m, data, rows); err != nil {
		return fit, err
	}
	for i := max(measured, len(data.Y)-limit); i < len(data.Y); i++ {
		rows = append(rows, i)
	}
	s := newSample(data, rows, m.encoding).warped(fit.Warp)
	if known := s.known[:s.measured]; slices.Min(known) >= 0 {
		m.noise = slices.Sorted(slices.Values(known))[len(known)/2]
	}
	fit.Model, fit.Noise = m, m.noise
	return fit, m.condition(s)
}

func (b BNN) newModel(data core.Data) *model {
	m := &model{encoding: newEncoding(data.Columns), learner: learner{noise: usualNoise, noisy: data.Noisy, stride: 1}}
	m.net = network{inputs: m.encoding.count, units: min(b.Units, max(mostWeights/(m.encoding.count+1), leastUnits))}
	// A new start at every step keeps a search from being stuck with one network's blind spots.
	m.prior = newPrior(m.net, len(data.Columns), data.Seed.For("weights", len(data.Y)-data.Assumed).Rand())
	m.net.weights = m.prior.centre
	return m
}

// train fits the network to the given measured rows, whose number doubles over
// the last steps. It returns the warp, which the first half of the steps choose.
func (b BNN) train(ctx context.Context, m *model, data core.Data, rows []int) (warp core.Warp, err error) {
	var warps []core.Warp
	if b.Warp {
		warps = newWarps(data.Y[:len(data.Y)-data.Assumed])
	}
	for step := range b.Steps {
		count := max(len(rows)>>(b.Steps-1-step), min(earlyRows, len(rows)))
		s := newSample(data, rows[:count], m.encoding)
		if err := cmp.Or(ctx.Err(), m.linearise(s.warped(warp))); err != nil {
			return warp, err
		}
		if b.Warp && 2*step < b.Steps {
			warp = m.likeliest(warps, s)
		}
		m.step(s.warped(warp))
	}
	return warp, nil
}
