package benchmarks

import (
	"context"
	"errors"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// This file makes the beliefs with which Hvarfner and others (2022) test πBO.

// NearOptimum returns a setting that reaches the optimum, moved by Gaussian noise
// whose deviation is the given share of each range, and kept within bounds. That
// share is also the chance that a choice is drawn afresh.
func (p Problem) NearOptimum(share float64, seed core.Seed) (space.Setting, error) {
	best, err := p.minimiser()
	if err != nil {
		return nil, err
	}
	rng := seed.For("near optimum", 0).Rand()
	return p.AtHighestFidelity(p.Space.Decode(mapped(p.Space.Encode(best).Data, func(j int, u float64) float64 {
		switch column := p.Space.Columns()[j]; {
		case column.Kind != core.Choice:
			return min(max(u+share*rng.NormFloat64(), 0), 1)
		case rng.Float64() < share:
			return float64(rng.IntN(column.Levels))
		}
		return u
	}))), nil
}

// Worst returns the setting with the worst noise-free value, feasible or not,
// among all of the space's candidates or else 1,000 random settings.
func (p Problem) Worst(ctx context.Context, seed core.Seed) (space.Setting, error) {
	if len(p.Objectives) > 1 {
		return nil, errors.New("with several objectives no one setting is the worst")
	}
	sign := 1.0
	if p.Objectives[0].Maximize {
		sign = -1
	}
	var worst space.Setting
	highest := math.Inf(-1)
	for _, setting := range p.survey(1000, seed) {
		result, err := p.Evaluate(ctx, setting, seed)
		if err != nil {
			return nil, err
		}
		if result.Failure == "" && sign*result.Value[0] > highest {
			worst, highest = setting, sign*result.Value[0]
		}
	}
	if worst == nil {
		return nil, errAllFailed
	}
	return worst, nil
}
