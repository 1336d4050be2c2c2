package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// WithFailures returns p with evaluations failing on one side of a random
// plane. That side takes up the given share of the box, with a standard error
// of at most 0.004, and leaves a known optimum on the other.
func (p Problem) WithFailures(share float64, seed core.Seed) (Problem, error) {
	b, err := p.box()
	switch {
	case err != nil:
		return Problem{}, fmt.Errorf("cannot add a failure region: %w", err)
	case !(share >= 0 && share < 1):
		return Problem{}, fmt.Errorf("the share that fails must be at least 0 and below 1, not %v", share)
	case share == 0:
		return p, nil
	case len(p.Objectives) > 1:
		return Problem{}, errors.New("cannot add a failure region: with several objectives it could cut off part of the front")
	}
	const maxTries = 100
	rng := seed.For("failures", 0).Rand()
	for range maxTries {
		succeeds := randomHalfSpace(b, 1-share, rng)
		if p.Optimum != nil {
			spared := p.Optimum.where(succeeds)
			if spared == nil && len(p.Optimum.At) > 0 {
				continue
			}
			p.Optimum = spared
		}
		p.Evaluator = p.Evaluator.onlyWhere(succeeds)
		return p, nil
	}
	return Problem{}, fmt.Errorf("found no plane that cuts off %v of the box and spares the optimum; choose a smaller share", share)
}

func (e Evaluator) onlyWhere(succeeds func([]float64) bool) Evaluator {
	return func(ctx context.Context, x space.Setting, seed core.Seed) (Result, error) {
		if !succeeds(x) {
			return Result{Failure: "the point lies in the failure region"}, nil
		}
		return e(ctx, x, seed)
	}
}

// randomHalfSpace returns the test for a half-space that holds the given share of b.
func randomHalfSpace(b box, share float64, rng *rand.Rand) func([]float64) bool {
	const samples = 1 << 14
	normal := generate(len(b), func(int) float64 { return rng.NormFloat64() })
	heights := generate(samples, func(int) float64 {
		return sum(normal, func(_, w float64) float64 { return w * rng.Float64() })
	})
	slices.Sort(heights)
	limit := heights[int(share*(samples-1))]
	return func(x []float64) bool {
		return dot(normal, mapped(x[:len(b)], func(j int, v float64) float64 { return (v - b[j].Low) / b[j].width() })) <= limit
	}
}
