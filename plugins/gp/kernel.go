package gp

import (
	"math"

	"github.com/bolab-project/bolab/internal/linalg"
)

// kernel is a correlation k(r²) of the Matérn family, with k(0) = 1.
type kernel struct {
	// decay gives k and dk/dr².
	decay linalg.Decay
	// smoothness is ν, which is infinite for the RBF kernel.
	smoothness float64
}

var (
	// rbf is exp(−r²/2).
	rbf = kernel{linalg.Decay{Rate: 0.5, Value: [3]float64{1}, Slope: [3]float64{-0.5}}, math.Inf(1)}
	// matern52 is (1 + s + s²/3)·exp(−s), where s = √5·r.
	matern52 = kernel{linalg.Decay{Root: true, Rate: math.Sqrt(5), Value: [3]float64{1, 1, 1.0 / 3}, Slope: [3]float64{-5.0 / 6, -5.0 / 6}}, 2.5}
	// matern32 is (1 + s)·exp(−s), where s = √3·r.
	matern32 = kernel{linalg.Decay{Root: true, Rate: math.Sqrt(3), Value: [3]float64{1, 1}, Slope: [3]float64{-1.5}}, 1.5}
	// matern12 is exp(−r). Its slope is no decay, and is left to [addRoughSlope].
	matern12 = kernel{linalg.Decay{Root: true, Rate: 1, Value: [3]float64{1}}, 0.5}
)

// kernels maps each value of the kernel option to the kernels that are summed.
var kernels = map[string][]kernel{
	"rbf": {rbf}, "matern12": {matern12}, "matern32": {matern32}, "matern52": {matern52}, "mixed": {rbf, matern52},
}

// times returns the kernel multiplied by a share.
func (k kernel) times(share float64) kernel {
	for i := range k.decay.Value {
		k.decay.Value[i] *= share
		k.decay.Slope[i] *= share
	}
	return k
}

// share returns k(0).
func (k *kernel) share() float64 { return k.decay.Value[0] }

// add adds k at each element of r2 to value, and dk/dr² to slope unless that is the zero Matrix.
func (k *kernel) add(value, slope, r2 linalg.Matrix) {
	k.decay.Add(value, slope, r2)
	if k.smoothness == matern12.smoothness {
		addRoughSlope(slope, r2, k.share())
	}
}

// addRoughSlope adds the slope of share·exp(−r). There is none at 0, where this adds nothing.
func addRoughSlope(slope, r2 linalg.Matrix, share float64) {
	for i := range slope.Rows {
		row := slope.Row(i)
		for j, squared := range r2.Row(i) {
			if r := math.Sqrt(squared); r > 0 && r < 200 {
				row[j] -= share * math.Exp(-r) / (2 * r)
			}
		}
	}
}
