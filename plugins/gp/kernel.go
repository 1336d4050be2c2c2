package gp

import (
	"math"

	"github.com/bolab-project/bolab/internal/linalg"
)

// kernel is a correlation k(r²) of the Matérn family, with k(0) = 1.
type kernel struct {
	// evaluate computes k for each element of r2, and dk/dr² unless slope is
	// the zero Matrix. Value may be r2 itself.
	evaluate func(value, slope, r2 linalg.Matrix)
	// smoothness is ν, which is infinite for the RBF kernel.
	smoothness float64
}

// kernels maps each value of the kernel option to the kernels that are summed.
var kernels = map[string][]kernel{
	"rbf":      {{rbf, math.Inf(1)}},
	"matern12": {{matern12, 0.5}},
	"matern32": {{matern32, 1.5}},
	"matern52": {{matern52, 2.5}},
	"mixed":    {{rbf, math.Inf(1)}, {matern52, 2.5}},
}

// rbf is exp(−r²/2).
func rbf(value, slope, r2 linalg.Matrix) {
	(&linalg.Decay{Rate: 0.5, Value: [3]float64{1}, Slope: [3]float64{-0.5}}).Apply(value, slope, r2)
}

// matern52 is (1 + s + s²/3)·exp(−s), where s = √5·r.
func matern52(value, slope, r2 linalg.Matrix) {
	(&linalg.Decay{
		Root: true, Rate: math.Sqrt(5), Value: [3]float64{1, 1, 1.0 / 3}, Slope: [3]float64{-5.0 / 6, -5.0 / 6},
	}).Apply(value, slope, r2)
}

// matern32 is (1 + s)·exp(−s), where s = √3·r.
func matern32(value, slope, r2 linalg.Matrix) {
	(&linalg.Decay{Root: true, Rate: math.Sqrt(3), Value: [3]float64{1, 1}, Slope: [3]float64{-1.5}}).Apply(value, slope, r2)
}

// matern12 is exp(−r). It has no slope at 0, where this gives 0.
func matern12(value, slope, r2 linalg.Matrix) {
	if slope.Rows > 0 {
		slope.CopyFrom(r2)
	}
	(&linalg.Decay{Root: true, Rate: 1, Value: [3]float64{1}}).Apply(value, linalg.Matrix{}, r2)
	for i := range slope.Rows {
		row := slope.Row(i)
		for j, squared := range row {
			if squared > 0 {
				row[j] = -value.At(i, j) / (2 * math.Sqrt(squared))
			}
		}
	}
}
