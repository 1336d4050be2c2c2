//go:build !purego

package simd

// Go itself needs NEON on arm64.
func supported() []Path { return []Path{Portable, NEON} }
