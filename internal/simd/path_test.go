package simd

import (
	"slices"
	"testing"
)

// The kernels themselves are tested through package linalg.

func TestEnvironmentCapsThePath(t *testing.T) {
	defer Use(Active())
	widest := Supported()[len(Supported())-1]
	for value, want := range map[string]Path{"": widest, "avx512": AVX512, "avx2": AVX2, "neon": NEON, "portable": Portable} {
		if !slices.Contains(Supported(), want) {
			want = widest
		}
		t.Setenv("BOLAB_SIMD", value)
		active.Store(0)
		if got := Active(); got != want {
			t.Errorf("BOLAB_SIMD=%s gives %v, want %v", value, got, want)
		}
	}
}

func TestUse(t *testing.T) {
	defer Use(Active())
	for _, p := range Supported() {
		before := Active()
		if previous := Use(p); previous != before || Active() != p {
			t.Errorf("Use(%v) replaced %v with %v and returned %v", p, before, Active(), previous)
		}
	}
}
