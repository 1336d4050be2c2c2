package design

import (
	_ "embed"
	"math/bits"
	"strconv"
	"strings"
	"sync"

	"github.com/bolab-project/bolab/core"
)

//go:embed directions.txt
var directionTable string

// directions holds, per dimension, what each bit of a point's index adds to its coordinate.
var directions = sync.OnceValue(func() [][32]uint32 {
	all := make([][32]uint32, 1)
	for bit := range 32 {
		all[0][bit] = 1 << (31 - bit)
	}
	for line := range strings.Lines(directionTable) {
		if !strings.HasPrefix(line, "#") {
			all = append(all, expand(strings.Fields(line)))
		}
	}
	return all
})

// expand runs the recurrence of a primitive polynomial on from its initial numbers.
func expand(fields []string) (v [32]uint32) {
	number := func(i int) uint32 {
		n, _ := strconv.Atoi(fields[i])
		return uint32(n)
	}
	polynomial, degree := number(0), len(fields)-1
	for bit := range v {
		if bit < degree {
			v[bit] = number(bit+1) << (31 - bit)
			continue
		}
		v[bit] = v[bit-degree] >> degree
		for back := 1; back <= degree; back++ {
			v[bit] ^= polynomial >> (degree - back) & 1 * v[bit-back]
		}
	}
	return v
}

// sobolBits returns coordinate j of the unscrambled point i as a binary fraction.
func sobolBits(i uint32, j int) (x uint32) {
	for v := &directions()[j]; i != 0; i &= i - 1 {
		x ^= v[bits.TrailingZeros32(i)]
	}
	return x
}

func sobol(dim int, seed core.Seed) Design {
	return func(i int) []float64 {
		point, tabled := make([]float64, dim), len(directions())
		for j := range point {
			index := uint32(i)
			if j >= tabled {
				// Further dimensions reuse the table, with the points in another order.
				index = scramble(index, seed.For("order", j/tabled))
			}
			x := scramble(sobolBits(index, j%tabled), seed.For("digits", j))
			point[j] = (float64(x) + 0.5) / (1 << 32)
		}
		return point
	}
}

// scramble flips each bit of x at random, depending on the bits above it (Owen, 1995).
func scramble(x uint32, seed core.Seed) uint32 {
	flips := uint32(0)
	for bit := range 32 {
		above := (1<<32 | uint64(x)) >> (bit + 1)
		flips |= uint32(seed.For("", int(above))&1) << bit
	}
	return x ^ flips
}
