package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// WithNoise returns p with Gaussian noise added to its observations, drawn from
// each evaluation's seed. It takes one standard deviation for all objectives,
// or one for each, in their own units.
func (p Problem) WithNoise(deviations ...float64) (Problem, error) {
	if len(deviations) != 1 && len(deviations) != len(p.Objectives) {
		return Problem{}, fmt.Errorf("noise has %d deviations for %d objectives", len(deviations), len(p.Objectives))
	}
	for _, deviation := range deviations {
		if !(deviation >= 0) || math.IsInf(deviation, 0) {
			return Problem{}, fmt.Errorf("noise must be a finite deviation of 0 or more, not %v", deviation)
		}
	}
	deviations = slices.Clone(deviations)
	evaluate := p.Evaluator
	p.Noisy = p.Noisy || slices.Max(deviations) > 0
	p.Evaluator = func(ctx context.Context, x space.Setting, seed core.Seed) (Result, error) {
		// The wrapped problem gets another seed, so that any noise of its own is independent.
		result, err := evaluate(ctx, x, seed.For("noise", 1))
		rng := seed.For("noise", 0).Rand()
		result.Observed = mapped(result.Observed, func(k int, v float64) float64 {
			return v + deviations[k%len(deviations)]*rng.NormFloat64()
		})
		return result, err
	}
	return p, nil
}

// InterquartileRanges returns each objective's interquartile range, as a scale
// for its noise. It evaluates all of the space's candidates, or else a fixed
// sample of 16,384 settings, so it suits only cheap problems.
func (p Problem) InterquartileRanges(ctx context.Context) ([]float64, error) {
	values := make([][]float64, len(p.Objectives))
	for i, setting := range p.survey() {
		result, err := p.Evaluate(ctx, setting, core.Seed(i))
		if err != nil {
			return nil, err
		}
		for k, v := range result.Value {
			values[k] = append(values[k], v)
		}
	}
	ranges := make([]float64, len(values))
	for k, v := range values {
		if len(v) == 0 {
			return nil, errors.New("every sampled setting failed")
		}
		slices.Sort(v)
		ranges[k] = stat.Quantile(0.75, stat.Empirical, v, nil) - stat.Quantile(0.25, stat.Empirical, v, nil)
	}
	return ranges, nil
}

// survey returns settings that stand for the whole space.
func (p Problem) survey() []space.Setting {
	if candidates := p.Space.Candidates(); candidates != nil {
		return candidates
	}
	points := p.Space.Sample(core.Seed(0).For("survey", 0).Rand(), 1<<14)
	settings := make([]space.Setting, points.Len())
	for i := range settings {
		settings[i] = p.Space.Decode(points.Row(i))
	}
	return settings
}
