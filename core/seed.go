package core

import (
	"hash/fnv"
	"math/rand/v2"
)

// Seed is the source of all randomness in a run.
type Seed uint64

// For derives an independent seed for one purpose at one step, so that no draw
// depends on how many were made before it.
func (s Seed) For(purpose string, step int) Seed {
	hash := fnv.New64a()
	hash.Write([]byte(purpose))
	return Seed(mix(mix(mix(uint64(s))^hash.Sum64()) + uint64(step)))
}

// Rand returns a new generator that always gives the same stream for s.
func (s Seed) Rand() *rand.Rand {
	return rand.New(rand.NewPCG(mix(uint64(s)), mix(^uint64(s))))
}

// mix is one step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
