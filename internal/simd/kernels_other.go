//go:build (!amd64 && !arm64) || purego

package simd

func supported() []Path { return []Path{Portable} }

// Only the portable path is ever active here. These let the dispatch compile.

func productVector(bool, int, Grid, Grid, Grid, int, int, int) { panic(noAssembly) }

func distancesVector(bool, Grid, Grid, Grid, *float64, *float64, int, int, int) { panic(noAssembly) }

func distanceSumsVector(bool, *[SumDims]Lanes, Grid, Grid, Grid, *float64, int, int, int) {
	panic(noAssembly)
}

func decayVector(bool, Grid, Grid, Grid, *Curve, *expTable, int, int) { panic(noAssembly) }

func waveVector(bool, Grid, Grid, Grid, *waveTable, int, int) { panic(noAssembly) }

func mulElemVector(bool, Grid, Grid, Grid, int, int) { panic(noAssembly) }

func columnSquaresVector(bool, *float64, Grid, int, int) { panic(noAssembly) }

func dotVector(bool, *float64, *float64, int) float64 { panic(noAssembly) }

const noAssembly = "simd: built without assembly"
