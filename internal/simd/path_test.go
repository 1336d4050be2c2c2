package simd

import "testing"

// The kernels themselves are tested through package linalg.

func TestEnvironmentCapsThePath(t *testing.T) {
	defer Use(Active())
	for value, most := range map[string]Path{"": AVX512, "avx512": AVX512, "avx2": AVX2, "portable": Portable} {
		t.Setenv("BOLAB_SIMD", value)
		active.Store(0)
		if got, want := Active(), min(most, widest()); got != want {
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
