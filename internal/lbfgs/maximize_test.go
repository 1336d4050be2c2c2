package lbfgs

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// ridge is minus Rosenbrock's function, and is undefined for x[1] > 1.5.
func ridge(x, slope []float64) float64 {
	if x[1] > 1.5 {
		return math.Inf(-1)
	}
	off := x[1] - x[0]*x[0]
	slope[0], slope[1] = 400*x[0]*off+2*(1-x[0]), -200*off
	return -100*off*off - (1-x[0])*(1-x[0])
}

func TestMaximize(t *testing.T) {
	for _, c := range []struct{ high, want []float64 }{
		{high: []float64{2, 2}, want: []float64{1, 1}},
		{high: []float64{0.5, 2}, want: []float64{0.5, 0.25}},
	} {
		calls, x := 0, []float64{-1.2, 1}
		Maximize(Problem{
			Func: func(x, slope []float64) float64 { calls++; return ridge(x, slope) },
			Low:  []float64{-2, -2}, High: c.high, Scales: []float64{0.05, 0.05}, Tolerance: 1e-14, Evaluations: 150,
		}, x)
		if !floats.EqualApprox(x, c.want, 1e-5) || calls > 150 {
			t.Errorf("below %v: reached %v in %d calls, want %v", c.high, x, calls, c.want)
		}
	}
}
