package optimizer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// CMAES is the (μ/μ_w, λ) evolution strategy of Hansen's tutorial (2016). It
// starts at the centre of the box and, whenever it has converged, again at a
// random place with twice the population. It treats a choice's values as ordered.
//
// A generation is the next λ trials to end, whoever proposed them, so pending
// trials never hold it up.
type CMAES struct {
	Sigma      float64 `option:"sigma" min:"1e-9" max:"1" doc:"first step size, as a share of each range"`
	Population int     `option:"population" min:"0" max:"100000" doc:"points per generation; 0 means 4 + 3·ln(inputs)"`
}

// Traits implements the optional method that [core.TraitsOf] looks for.
func (CMAES) Traits() core.Traits { return core.Traits{Provides: []core.Capability{core.Constraints}} }

// Suggest implements [core.Optimizer].
func (c CMAES) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	if h.Objectives != 1 {
		return core.Proposal{}, errors.New("cmaes handles one objective")
	}
	dim := len(h.Columns)
	population := cmp.Or(c.Population, 4+int(3*math.Log(float64(dim))))
	state := cmaState{Strategy: newStrategy(slices.Repeat([]float64{0.5}, dim), c.Sigma, max(population, 2))}
	if len(h.State) > 0 {
		if err := state.decode(h.State); err != nil {
			return core.Proposal{}, err
		}
	}
	for ; state.Seen < len(h.Records); state.Seen++ {
		state.Unused = append(state.Unused, state.Seen)
	}
	rng := h.Seed.For("cmaes", len(h.Records)).Rand()
	for generation := state.takeGeneration(h); generation != nil; generation = state.takeGeneration(h) {
		if !state.Strategy.update(ranked(h, generation)) {
			start := make([]float64, dim)
			for j := range start {
				start[j] = rng.Float64()
			}
			state.Strategy = newStrategy(start, c.Sigma, 2*state.Strategy.Population)
		}
	}
	point := state.Strategy.sample(rng)
	for j, column := range h.Columns {
		if column.Kind == core.Choice {
			point[j] = valueAt(column, point[j])
		}
	}
	return core.Proposal{Point: point, State: state.encode()}, nil
}

// takeGeneration returns a population's worth of unused trials that have ended, or nil.
func (s *cmaState) takeGeneration(h core.History) []int {
	var generation, waiting []int
	for k, i := range s.Unused {
		switch h.Records[i].Status {
		case core.Pending:
			waiting = append(waiting, i)
		case core.Complete, core.Failed:
			generation = append(generation, i)
		}
		if len(generation) == s.Strategy.Population {
			s.Unused = slices.Concat(waiting, s.Unused[k+1:])
			return generation
		}
	}
	return nil
}

// ranked returns the given trials' points in the unit cube, best first and failures last.
func ranked(h core.History, trials []int) [][]float64 {
	sortBestFirst(h, trials)
	points := make([][]float64, len(trials))
	for k, i := range trials {
		points[k] = slices.Clone(h.X.Row(i))
		for j, column := range h.Columns {
			if column.Kind == core.Choice {
				points[k][j] = (points[k][j] + 0.5) / float64(column.Levels)
			}
		}
	}
	return points
}
