package gp

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// Options holds what a user can choose.
type Options struct {
	Kernel       string  `option:"kernel" enum:"matern52,matern32,matern12,rbf,mixed" doc:"how smooth the outcome is; mixed learns a blend of rbf and matern52"`
	Additive     bool    `option:"additive" doc:"add a kernel per input, with a learned share; for up to 16 inputs"`
	Rotation     bool    `option:"rotation" doc:"learn the directions of the length scales too; for up to 12 numeric inputs"`
	LengthScales string  `option:"length_scales" enum:"separate,pooled" doc:"pooled length scales are drawn towards a common one"`
	Mean         string  `option:"mean" enum:"learned,guided" doc:"what to expect far from the data; guided is wary of corners and hopeful of untried choices"`
	Warp         string  `option:"warp" enum:"none,log" doc:"log learns a transformation that spreads out the best results and tames the worst"`
	Noise        float64 `option:"noise" min:"-1" doc:"standard deviation of a measurement, in the objective's units; -1 learns it"`
	MaxPoints    int     `option:"max_points" min:"16" max:"20000" doc:"beyond this many results, use the best and a random sample of the others"`
}

// GP is a Gaussian-process surrogate.
type GP struct {
	Options

	evidence evidence
	// models holds the latest model of each outcome, whose factor the next may extend.
	models map[int]*model
}

// New returns a Gaussian process with the default options, which may then be changed.
func New() *GP {
	return &GP{Options: Options{Kernel: "matern52", LengthScales: "separate", Mean: "learned", Warp: "none", Noise: -1, MaxPoints: 2500}}
}

// Traits implements the optional method that [core.TraitsOf] looks for.
func (g *GP) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Covariance, core.KnownNoise, core.Draws}}
}

// Fit implements [core.Surrogate].
func (g *GP) Fit(_ context.Context, data core.Data) (core.Fit, error) {
	if kernels[g.Kernel] == nil {
		return core.Fit{}, fmt.Errorf("unknown kernel %q", g.Kernel)
	}
	data.Noise = g.knownNoise(data)
	measured := len(data.Y) - data.Assumed
	l, o := newLayout(data.Columns, g.Options, data.Noisy || data.Neutral), g.outcomes(data)
	state, err := g.learn(l, data, o.warp)
	if err != nil {
		return core.Fit{}, err
	}
	theta := state.theta
	fit := core.Fit{State: state.marshal(), Warp: o.warp.table(data.Y[:measured], theta[l.offset])}
	if measured > g.MaxPoints || data.Assumed > g.MaxPoints/2 {
		data = subset(data, chooseRows(data, g.MaxPoints, min(data.Assumed, g.MaxPoints/2)))
		fit.Note = fmt.Sprintf("the Gaussian process used %d of %d results: the best, and a random sample of the others", len(data.Y)-data.Assumed, measured)
	}
	o.y, o.known, o.assumed = data.Y, data.Noise, data.Assumed

	m := g.model(data.Outcome)
	if err := m.condition(l, theta, data.X, o); err != nil {
		return core.Fit{}, err
	}
	fit.Model, fit.Noise = m, m.typicalNoise(o)
	for _, logScale := range theta[:len(data.Columns)] {
		fit.LengthScales = append(fit.LengthScales, math.Exp(logScale))
	}
	return fit, nil
}

func (g *GP) outcomes(data core.Data) outcomes {
	o := outcomes{y: data.Y, known: data.Noise, assumed: data.Assumed}
	if g.Mean == "guided" && !data.Neutral {
		o.guidance = newGuidance(data)
	}
	if g.Warp == "log" {
		o.warp = newWarp(data.Y[:len(data.Y)-data.Assumed])
	}
	return o
}

func (g *GP) model(outcome int) *model {
	if g.models == nil {
		g.models = map[int]*model{}
	}
	if g.models[outcome] == nil {
		g.models[outcome] = &model{}
	}
	return g.models[outcome]
}

// knownNoise returns data's known noise, with the noise option for the rows
// of the first objective that have none.
func (g *GP) knownNoise(data core.Data) []float64 {
	if g.Noise < 0 || data.Outcome != 0 {
		return data.Noise
	}
	deviation := min(g.Noise/data.Unit, 1e6)
	known := slices.Repeat([]float64{deviation * deviation}, len(data.Y))
	for i, variance := range data.Noise {
		if variance >= 0 {
			known[i] = variance
		}
	}
	return known
}
