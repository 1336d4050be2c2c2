package benchmarks

import (
	"context"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// Shift returns p with its landscape moved so that the optimum lies at a
// uniformly random place in the box. The optimum must be known. Parts of the
// landscape come in from beyond the box; unless the optimum is Global, they
// are mirror images of the inside, so that nothing better comes with them.
func (p Problem) Shift(seed core.Seed) (Problem, error) {
	b, from, err := p.anchor()
	if err != nil {
		return Problem{}, fmt.Errorf("cannot shift: %w", err)
	}
	rng := seed.For("shift", 0).Rand()
	to := generate(len(b), func(j int) float64 { return b[j].Low + rng.Float64()*b[j].width() })
	translation := func(from, to []float64) mapping {
		return func(x []float64) []float64 {
			return mapped(x, func(j int, v float64) float64 { return v - from[j] + to[j] })
		}
	}
	return p.transformed(b, translation(to, from), translation(from, to)), nil
}

// Rotate returns p with its landscape turned at random about the optimum, in
// coordinates where the box is a cube. The optimum must be known. What comes
// in from beyond the box is as in [Problem.Shift].
func (p Problem) Rotate(seed core.Seed) (Problem, error) {
	b, pivot, err := p.anchor()
	if err != nil {
		return Problem{}, fmt.Errorf("cannot rotate: %w", err)
	}
	rng := seed.For("rotation", 0).Rand()
	r := newRotation(len(b), generate(len(b)*len(b), func(int) float64 { return rng.NormFloat64() }))
	aboutPivot := func(turn mapping) mapping {
		return func(x []float64) []float64 {
			u := mapped(x, func(j int, v float64) float64 { return (v - pivot[j]) / b[j].width() })
			return mapped(turn(u), func(j int, v float64) float64 { return pivot[j] + v*b[j].width() })
		}
	}
	return p.transformed(b, aboutPivot(r.apply), aboutPivot(r.undo)), nil
}

// Embed returns p with irrelevant inputs added, each from 0 to 1, so that there
// are dim in all. The inputs are shuffled, and renamed x1, x2 and so on. A
// fidelity stays last.
func (p Problem) Embed(dim int, seed core.Seed) (Problem, error) {
	b, err := p.box()
	if err != nil {
		return Problem{}, fmt.Errorf("cannot add irrelevant inputs: %w", err)
	}
	if dim < len(b) || dim > space.MaxParameters {
		return Problem{}, fmt.Errorf("cannot embed %d inputs in %d dimensions; it takes %[1]d to %[3]d", len(b), dim, space.MaxParameters)
	}
	positions := seed.For("embedding", 0).Rand().Perm(dim)[:len(b)]
	parameters := append(box(scatter(b, positions, dim, Interval{0, 1})).parameters("x"), p.Space.Parameters()[len(b):]...)
	if p.Space, err = space.New(parameters...); err != nil {
		return Problem{}, err
	}
	if p.Optimum != nil {
		p.Optimum = new(p.Optimum.moved(ofFirst(len(b), func(x []float64) []float64 { return scatter(x, positions, dim, 0.5) })))
	}
	p.Evaluator = p.Evaluator.after(ofFirst(dim, func(x []float64) []float64 {
		return generate(len(b), func(j int) float64 { return x[positions[j]] })
	}))
	return p, nil
}

// scatter returns n elements: the given ones at their positions, and filler elsewhere.
func scatter[T any](elements []T, positions []int, n int, filler T) []T {
	all := slices.Repeat([]T{filler}, n)
	for j, position := range positions {
		all[position] = elements[j]
	}
	return all
}

// mapping takes a point to a new one.
type mapping = func([]float64) []float64

// after returns the evaluator that maps a setting before it calls e.
func (e Evaluator) after(m mapping) Evaluator {
	return func(ctx context.Context, x space.Setting, seed core.Seed) (Result, error) {
		return e(ctx, m(x), seed)
	}
}

// ofFirst returns the mapping that applies m to n inputs, and keeps the fidelity that may follow them.
func ofFirst(n int, m mapping) mapping {
	return func(x []float64) []float64 { return append(m(x[:n:n]), x[n:]...) }
}

// anchor returns p's box and a setting that reaches the optimum.
func (p Problem) anchor() (box, space.Setting, error) {
	b, err := p.box()
	if err != nil {
		return nil, nil, err
	}
	best, err := p.minimiser()
	return b, best, err
}

// transformed returns the problem whose value at x is p's at inward(x). The
// mapping outward is its inverse.
func (p Problem) transformed(b box, inward, outward mapping) Problem {
	if !p.Optimum.Global {
		p.Evaluator = p.Evaluator.after(ofFirst(len(b), func(x []float64) []float64 {
			return mapped(x, func(j int, v float64) float64 { return b[j].reflect(v) })
		}))
	}
	p.Evaluator = p.Evaluator.after(ofFirst(len(b), inward))
	optimum := p.Optimum.moved(ofFirst(len(b), outward))
	optimum.Global = true
	p.Optimum = optimum.where(b.contains)
	return p
}
