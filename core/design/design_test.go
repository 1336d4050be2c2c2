package design

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
)

func mustNew(t *testing.T, kind Kind, dim, size int, seed core.Seed) Design {
	t.Helper()
	d, err := New(kind, dim, size, seed)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// The values are from scipy.stats.qmc.Sobol(256, scramble=False, bits=32), whose point k is our k ^ k>>1.
func TestSobolAgainstSciPy(t *testing.T) {
	for i, want := range map[uint32][]uint32{
		540:   {943718400, 415236096, 2227175424, 3862953984, 3921674240, 1069547520},
		10277: {2752774144, 3493593088, 688652288, 486801408, 925630464, 2525757440},
	} {
		for k, j := range []int{0, 1, 2, 7, 40, 255} {
			if got := sobolBits(i, j); got != want[k] {
				t.Errorf("point %d, coordinate %d is %d, want %d", i, j, got, want[k])
			}
		}
	}
}

func TestOnePointInEachSlice(t *testing.T) {
	const n, dim = 32, 300
	for _, kind := range []Kind{Sobol, LatinHypercube} {
		d := mustNew(t, kind, dim, n, 1)
		for block := range 2 {
			seen := map[[2]int]bool{}
			for i := range n {
				for j, u := range d(block*n + i) {
					seen[[2]int{j, int(u * n)}] = u >= 0 && u < 1
				}
			}
			if len(seen) != n*dim {
				t.Errorf("%s, block %d: %d slices are filled, want %d", kind, block, len(seen), n*dim)
			}
		}
	}
}

func TestScramblingKeepsSobolEvenInThePlane(t *testing.T) {
	d, cells := mustNew(t, Sobol, 2, 0, 5), map[[2]int]bool{}
	for i := range 64 {
		p := d(i)
		cells[[2]int{int(p[0] * 8), int(p[1] * 8)}] = true
	}
	if len(cells) != 64 {
		t.Errorf("64 points fill %d of the 64 cells", len(cells))
	}
}

func TestEachPointIsUniformOverSeeds(t *testing.T) {
	const seeds = 2000
	for _, kind := range []Kind{Sobol, LatinHypercube, Random} {
		if !slices.Equal(mustNew(t, kind, 3, 5, 1)(7), mustNew(t, kind, 3, 5, 1)(7)) {
			t.Errorf("%s does not repeat", kind)
		}
		var quadrants [4]float64
		for seed := range core.Seed(seeds) {
			p := mustNew(t, kind, 2, 5, seed)(0)
			quadrants[2*int(2*p[0])+int(2*p[1])] += 1.0 / seeds
		}
		for _, share := range quadrants {
			if math.Abs(share-0.25) > 0.04 {
				t.Errorf("%s: the first point's quadrants have shares %.3f", kind, quadrants)
			}
		}
	}
}
