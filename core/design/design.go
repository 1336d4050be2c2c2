// Package design lays out points in the unit cube, for the start of a run
// and for the baselines that use no model.
package design

import (
	"fmt"

	"github.com/bolab-project/bolab/core"
)

// Kind names a design.
type Kind string

// The kinds of design.
const (
	// Sobol is an Owen-scrambled Sobol sequence, of which every prefix is evenly spread.
	Sobol Kind = "sobol"
	// LatinHypercube puts one point of each block in each slice of every coordinate.
	LatinHypercube Kind = "lhs"
	// Random draws each point independently.
	Random Kind = "random"
)

// Design returns its point i, counted from 0, in a new slice. Coordinates lie
// in [0, 1), and do not depend on which other points were asked for. It is not safe for concurrent use.
type Design func(i int) []float64

// New returns an endless design in dim dimensions. A Latin hypercube comes in
// blocks of size points; the other kinds ignore size.
func New(kind Kind, dim, size int, seed core.Seed) (Design, error) {
	switch kind {
	case Sobol:
		return sobol(dim, seed), nil
	case LatinHypercube:
		return latinHypercube(dim, max(size, 1), seed), nil
	case Random:
		return random(dim, seed), nil
	}
	return nil, fmt.Errorf("unknown design %q; expected sobol, lhs or random", kind)
}

func random(dim int, seed core.Seed) Design {
	return func(i int) []float64 {
		rng, point := seed.For("point", i).Rand(), make([]float64, dim)
		for j := range point {
			point[j] = rng.Float64()
		}
		return point
	}
}

func latinHypercube(dim, size int, seed core.Seed) Design {
	offsets, block, slices := random(dim, seed), -1, make([][]int, dim)
	return func(i int) []float64 {
		if block != i/size {
			block = i / size
			rng := seed.For("block", block).Rand()
			for j := range slices {
				slices[j] = rng.Perm(size)
			}
		}
		point := offsets(i)
		for j := range point {
			point[j] = (float64(slices[j][i%size]) + point[j]) / float64(size)
		}
		return point
	}
}
