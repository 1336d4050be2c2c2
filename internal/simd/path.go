package simd

import (
	"os"
	"slices"
	"sync/atomic"
)

// Path is one implementation of the kernels.
type Path int32

// The paths.
const (
	Portable Path = iota + 1
	AVX2
	AVX512
	NEON
)

// String returns the path's name, as BOLAB_SIMD spells it.
func (p Path) String() string {
	return [...]string{Portable: "portable", AVX2: "avx2", AVX512: "avx512", NEON: "neon"}[p]
}

// active is the Path in use, or 0 before the first use.
var active atomic.Int32

// Active returns the path in use.
func Active() Path {
	if p := active.Load(); p != 0 {
		return Path(p)
	}
	return choose()
}

func choose() Path {
	paths := supported()
	chosen := paths[len(paths)-1]
	for _, p := range paths {
		if p.String() == os.Getenv("BOLAB_SIMD") {
			chosen = p
		}
	}
	active.Store(int32(chosen))
	return chosen
}

// Supported returns the paths that this build can run on this processor, from
// narrowest to widest.
func Supported() []Path { return supported() }

// Use switches to a supported path and returns the one that it replaces. It is
// for tests, and must not be called while kernels are in use.
func Use(p Path) Path {
	previous := Active()
	if !slices.Contains(supported(), p) {
		panic("simd: this processor lacks " + p.String())
	}
	active.Store(int32(p))
	return previous
}
