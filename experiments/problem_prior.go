package experiments

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// check reports why the prior cannot be put on a problem.
func (b *Prior) check(ctx context.Context, p benchmarks.Problem) error {
	switch {
	case b == nil:
		return nil
	case (b.Kind == "") == (b.Center == nil):
		return b.Errorf("give either a center, or one of the kinds strong, good and wrong")
	}
	if _, err := b.draw(ctx, p, 0); err != nil && b.Kind != "" {
		return b.Errorf("%w; give a center", err)
	} else if err != nil {
		return b.Key("center").Errorf("%w", err)
	}
	return nil
}

// draw returns the prior of a run, for each parameter that applies at its centre.
func (b *Prior) draw(ctx context.Context, p benchmarks.Problem, seed core.Seed) (priors []loop.Prior, err error) {
	center, err := b.center(ctx, p, seed.For("prior", 0))
	for j, v := range center {
		if name := p.Space.Parameters()[j].Name; name != p.Fidelity && !math.IsNaN(v) {
			priors = append(priors, loop.Prior{Parameter: name, Center: v, Confidence: loop.Confidence(b.Confidence)})
		}
	}
	return priors, err
}

func (b *Prior) center(ctx context.Context, p benchmarks.Problem, seed core.Seed) (space.Setting, error) {
	switch {
	case b.Kind == "strong":
		return p.NearOptimum(0.01, seed)
	case b.Kind == "good":
		return p.NearOptimum(0.1, seed)
	case b.Kind == "wrong" && p.Evaluator == nil:
		return nil, errors.New("a wrong prior takes a thousand evaluations, so it is for functions and tables")
	case b.Kind == "wrong":
		return p.Worst(ctx, seed)
	}
	return parseCenter(p, b.Center)
}

// parseCenter reads a value for each parameter but the fidelity.
func parseCenter(p benchmarks.Problem, texts []string) (space.Setting, error) {
	names := slices.DeleteFunc(slices.Clone(p.Space.Names()), func(name string) bool { return name == p.Fidelity })
	if len(texts) != len(names) {
		return nil, fmt.Errorf("it has %d values, but needs one for each of the %d inputs %.200q", len(texts), len(names), names)
	}
	center := make(space.Setting, p.Space.Dim())
	for i, name := range names {
		j := p.Space.Index(name)
		v, err := p.Space.Parse(j, texts[i])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if q := p.Space.Parameters()[j]; q.Values == nil && (v < q.Low || v > q.High) {
			return nil, fmt.Errorf("%s=%s lies outside %v to %v", name, texts[i], q.Low, q.High)
		} else if !p.Space.Contains(j, v) {
			return nil, fmt.Errorf("%s is not among the values that %s can take", texts[i], name)
		}
		center[j] = v
	}
	return p.Space.Complete(p.AtHighestFidelity(center))
}
