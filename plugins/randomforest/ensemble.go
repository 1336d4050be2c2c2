package randomforest

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/logwarp"
)

// Ensemble holds the options that both surrogates have.
type Ensemble struct {
	Trees int  `option:"trees" min:"1" max:"1000" doc:"number of trees"`
	Warp  bool `option:"warp" doc:"model the outcome on a logarithmic scale, which stresses the good results"`
}

// Traits implements the optional method that [core.TraitsOf] looks for.
func (Ensemble) Traits() core.Traits { return core.Traits{Provides: []core.Capability{core.Draws}} }

// grower grows one tree.
type grower func(s sample, rng *rand.Rand) (*tree, error)

// calibration scales the terms of the variance, so that it estimates the squared error of the mean.
type calibration struct {
	// trees multiplies the trees' own variance, and slope is the share of the variogram's slope that this misses.
	trees, slope float64
}

// fit grows the trees.
func (e Ensemble) fit(ctx context.Context, data core.Data, scales calibration, grow grower) (core.Fit, error) {
	if e.Trees < 1 {
		return core.Fit{}, errors.New("a forest needs at least one tree")
	}
	measured := len(data.Y) - data.Assumed
	// Fresh trees at every step keep a search from being stuck with one forest's blind spots.
	rng := data.Seed.For("trees", len(data.Y)).Rand()
	s := sample{columns: data.Columns, x: newFeatures(data.Columns, data.X), y: make([]float64, len(data.Y))}
	var warp core.Warp
	if e.Warp {
		warp = logwarp.New(data.Y[:measured], 0.15)
	}
	for i, y := range data.Y {
		s.y[i] = warp.Apply(y)
	}
	trees := make([]*tree, e.Trees)
	for k := range trees {
		err := ctx.Err()
		if err == nil {
			trees[k], err = grow(s, rng)
		}
		if err != nil {
			return core.Fit{}, err
		}
	}
	m := &model{sample: s, trees: trees, metric: newMetric(s.columns, trees), calibration: scales}
	m.variogram = fitVariogram(s, m.metric, measured, rng)
	for _, t := range trees {
		t.smooth(m.variogram.noise)
	}
	return core.Fit{Model: m, Warp: warp, Noise: m.variogram.noise}, nil
}
