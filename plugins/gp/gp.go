package gp

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// Options holds what a user can choose.
type Options struct {
	Kernel       string  `option:"kernel" enum:"matern52,matern32,matern12,rbf,mixed" doc:"how smooth the outcome is; mixed learns a blend of rbf and matern52"`
	Additive     bool    `option:"additive" doc:"add a kernel per input, with a learned share; for up to 16 inputs"`
	Rotation     bool    `option:"rotation" doc:"learn the directions of the length scales too; for up to 12 numeric inputs"`
	LengthScales string  `option:"length_scales" enum:"separate,pooled,sparse" doc:"pooled length scales are drawn towards a common one; sparse expects that few of many inputs matter"`
	Mean         string  `option:"mean" enum:"learned,trend,guided" doc:"what to expect far from the data; learned is a constant, trend is a plane and a bowl, and guided is wary of corners and hopeful of untried choices"`
	Warp         string  `option:"warp" enum:"none,log" doc:"log learns a transformation that spreads out the best results and tames the worst"`
	Robust       bool    `option:"robust" doc:"disbelieve results that lie far from all that the others suggest"`
	Noise        float64 `option:"noise" min:"-1" doc:"standard deviation of a measurement, in the objective's units; -1 learns it"`
}

// GP is a Gaussian-process surrogate.
type GP struct {
	Options
	MaxPoints int `option:"max_points" min:"16" max:"20000" doc:"beyond this many results, switch to the model of sparsegp"`

	fitter fitter
}

// New returns a Gaussian process with the default options, which may then be changed.
func New() *GP {
	return &GP{Options: Options{Kernel: "matern52", LengthScales: "separate", Mean: "learned", Warp: "none", Noise: -1}, MaxPoints: 4000}
}

// Traits implements the optional method that [core.TraitsOf] looks for.
func (g *GP) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Covariance, core.KnownNoise, core.Draws}}
}

// Fit implements [core.Surrogate].
func (g *GP) Fit(_ context.Context, data core.Data) (core.Fit, error) {
	// Below 20,000 results the same time buys more inducing points. Their number
	// changes in steps, since each change makes a new summary.
	halvings := max(math.Round(2*math.Log2(20000/float64(len(data.Y)-data.Assumed+1)))/2, 0)
	inducing := int(usualInducing * math.Exp2(halvings/4))
	return g.fitter.fit(g.Options, data, g.MaxPoints, min(inducing, g.MaxPoints*3/4))
}

// layout returns that of the hyperparameters for data, of which a model is exact up to maxExact results.
func (opt Options) layout(data core.Data, maxExact int) *layout {
	l := newLayout(data.Columns, opt, data.Noisy || data.Noise != nil)
	if len(data.Y)-data.Assumed > min(trendRows, maxExact) || data.Listed || data.Neutral {
		l.trend = nil
	}
	return l
}

// outcomes returns the measured side of the data, without a warp or guidance.
func (opt Options) outcomes(l *layout, data core.Data) outcomes {
	return outcomes{y: data.Y, known: data.Noise, exact: opt.fixesNoise(data), assumed: data.Assumed, shortfalls: l.shortfalls(data.X), radii: l.squaredRadii(data.X)}
}

// guidance returns what moves the mean for a search. Where a trend has no bounds to follow, it is hopeful as the guided mean is.
func (opt Options) guidance(data core.Data) guidance {
	g := newGuidance(data)
	if data.Neutral || opt.Mean != "guided" && (opt.Mean != "trend" || g.wary > 0) {
		return guidance{}
	}
	return g
}

// warp returns the warp for the measured rows of data.
func (opt Options) warp(data core.Data) warp {
	if opt.Warp != "log" {
		return warp{}
	}
	return newWarp(data.Y[:len(data.Y)-data.Assumed])
}

// fixesNoise reports whether the noise option applies to the data, which it does to the first objective's.
func (opt Options) fixesNoise(data core.Data) bool { return opt.Noise >= 0 && data.Outcome == 0 }

// knownNoise returns data's known noise, with the noise option for the rows that have none.
func (opt Options) knownNoise(data core.Data) []float64 {
	if !opt.fixesNoise(data) {
		return data.Noise
	}
	deviation := min(opt.Noise/data.Unit, 1e6)
	known := slices.Repeat([]float64{deviation * deviation}, len(data.Y))
	for i, variance := range data.Noise {
		if variance >= 0 {
			known[i] = variance
		}
	}
	return known
}
