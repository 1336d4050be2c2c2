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
// each evaluation's seed. It takes standard deviations in the outcomes' own units:
// one for all objectives, one for each, or one for each objective and constraint.
func (p Problem) WithNoise(deviations ...float64) (Problem, error) {
	objectives, outcomes := len(p.Objectives), len(p.Objectives)+len(p.Constraints)
	if n := len(deviations); n == 1 {
		deviations = slices.Repeat(deviations, objectives)
	} else if n != objectives && n != outcomes {
		return Problem{}, fmt.Errorf("noise has %d deviations for %d objectives and %d constraints", n, objectives, len(p.Constraints))
	}
	for _, deviation := range deviations {
		if !(deviation >= 0) || math.IsInf(deviation, 0) {
			return Problem{}, fmt.Errorf("noise must be a finite deviation of 0 or more, not %v", deviation)
		}
	}
	deviations = slices.Concat(deviations, make([]float64, outcomes-len(deviations)))
	evaluate := p.Evaluator
	p.Noisy = p.Noisy || slices.Max(deviations) > 0
	p.Evaluator = func(ctx context.Context, x space.Setting, seed core.Seed) (Result, error) {
		// The wrapped problem gets another seed, so that any noise of its own is independent.
		result, err := evaluate(ctx, x, seed.For("noise", 1))
		rng := seed.For("noise", 0).Rand()
		result.Observed = mapped(result.Observed, func(k int, v float64) float64 {
			return v + deviations[k%outcomes]*rng.NormFloat64()
		})
		if result.Errors != nil {
			result.Errors = mapped(result.Errors, func(k int, se float64) float64 { return math.Hypot(se, deviations[k%outcomes]) })
		}
		return result, err
	}
	return p, nil
}

// InterquartileRanges returns each objective's interquartile range, as a scale
// for its noise. It evaluates all of the space's candidates, or else a fixed
// sample of 16,384 settings, so it suits only cheap problems.
func (p Problem) InterquartileRanges(ctx context.Context) ([]float64, error) {
	values := make([][]float64, len(p.Objectives))
	for i, setting := range p.survey(1<<14, 0) {
		result, err := p.Evaluate(ctx, setting, core.Seed(i))
		if err != nil {
			return nil, err
		}
		for k := range min(len(values), len(result.Value)) {
			values[k] = append(values[k], result.Value[k])
		}
	}
	ranges := make([]float64, len(values))
	for k, v := range values {
		if len(v) == 0 {
			return nil, errAllFailed
		}
		slices.Sort(v)
		ranges[k] = stat.Quantile(0.75, stat.Empirical, v, nil) - stat.Quantile(0.25, stat.Empirical, v, nil)
	}
	return ranges, nil
}

var errAllFailed = errors.New("every sampled setting failed")

// survey returns the space's candidates, or else n random settings at the highest fidelity.
func (p Problem) survey(n int, seed core.Seed) []space.Setting {
	if candidates := p.Space.Candidates(); candidates != nil {
		return candidates
	}
	points := p.Space.Sample(seed.For("survey", 0).Rand(), n)
	settings := make([]space.Setting, points.Len())
	for i := range settings {
		settings[i] = p.AtHighestFidelity(p.Space.Decode(points.Row(i)))
	}
	return settings
}
