package benchmarks

import (
	"context"
	"fmt"
	"math"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// WithCosts returns p with evaluations that cost 1 in a random corner of the
// space and ratio in the opposite one, or that much for each unit of fidelity.
// The logarithm of the cost is linear, and each input has a random share in it.
func (p Problem) WithCosts(ratio float64, seed core.Seed) (Problem, error) {
	if !(ratio > 1) || math.IsInf(ratio, 0) {
		return Problem{}, fmt.Errorf("the ratio of costs must be a finite number above 1, not %v", ratio)
	}
	rng := seed.For("costs", 0).Rand()
	slopes := generate(len(p.inputs()), func(int) float64 { return rng.NormFloat64() })
	total := sum(slopes, func(_, slope float64) float64 { return math.Abs(slope) })
	plain := p
	p.Costs = true
	p.Evaluator = func(ctx context.Context, x space.Setting, seed core.Seed) (Result, error) {
		result, err := plain.Evaluator(ctx, x, seed)
		fromCentre := mapped(plain.Space.Encode(x).Data[:len(slopes)], func(j int, u float64) float64 {
			if column := plain.Space.Columns()[j]; column.Kind == core.Choice {
				u /= float64(max(column.Levels-1, 1))
			}
			return u - 0.5
		})
		result.Cost = plain.Effort(x) * math.Pow(ratio, 0.5+dot(slopes, fromCentre)/total)
		return result, err
	}
	return p, nil
}
