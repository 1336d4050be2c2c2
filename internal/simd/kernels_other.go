//go:build !amd64 || purego

package simd

func widest() Path { return Portable }

// Only the portable path is ever active here. These let the dispatch compile.

func productAVX2(int, Grid, Grid, Grid, int, int, int)   { panic(noAssembly) }
func productAVX512(int, Grid, Grid, Grid, int, int, int) { panic(noAssembly) }

func distancesAVX2(Grid, Grid, Grid, *float64, *float64, int, int, int)   { panic(noAssembly) }
func distancesAVX512(Grid, Grid, Grid, *float64, *float64, int, int, int) { panic(noAssembly) }

func distanceSumsAVX2(*[SumDims]Lanes, Grid, Grid, Grid, *float64, int, int, int) { panic(noAssembly) }
func distanceSumsAVX512(*[SumDims]Lanes, Grid, Grid, Grid, *float64, int, int, int) {
	panic(noAssembly)
}

func decayAVX2(Grid, Grid, Grid, *Curve, *expTable, int, int)   { panic(noAssembly) }
func decayAVX512(Grid, Grid, Grid, *Curve, *expTable, int, int) { panic(noAssembly) }

func waveAVX2(Grid, Grid, Grid, *waveTable, int, int)   { panic(noAssembly) }
func waveAVX512(Grid, Grid, Grid, *waveTable, int, int) { panic(noAssembly) }

func mulElemAVX2(Grid, Grid, Grid, int, int)   { panic(noAssembly) }
func mulElemAVX512(Grid, Grid, Grid, int, int) { panic(noAssembly) }

func columnSquaresAVX2(*float64, Grid, int, int)   { panic(noAssembly) }
func columnSquaresAVX512(*float64, Grid, int, int) { panic(noAssembly) }

func dotAVX2(*float64, *float64, int) float64   { panic(noAssembly) }
func dotAVX512(*float64, *float64, int) float64 { panic(noAssembly) }

const noAssembly = "simd: built without assembly"
