package normal

import (
	"math"
	"testing"
)

func TestTableAgainstTheFormulas(t *testing.T) {
	for z := -8.0; z < 8; z += 0.0037 {
		h, cdf, pdf := Tabulated().Shortfall(z)
		logH, _, _ := LogShortfall(z)
		for i, ratio := range []float64{h / math.Exp(logH), cdf / CDF(z), pdf / PDF(z)} {
			if math.Abs(ratio-1) > 2e-5 {
				t.Fatalf("at %v, number %d is off by a factor of %v", z, i, ratio)
			}
		}
	}
}

func TestHeavyTailIsSmooth(t *testing.T) {
	const step = 1e-6
	shortfall := func(z, std float64) float64 {
		h, _, _ := Tabulated().Shortfall(z / std)
		return std * h
	}
	for _, z := range []float64{-Reach, -9, -100} {
		_, cdf, pdf := Tabulated().Shortfall(z)
		byZ, byStd := shortfall(z+step, 1)-shortfall(z-step, 1), shortfall(z, 1+step)-shortfall(z, 1-step)
		if !(math.Abs(byZ/(2*step*cdf)-1) < 1e-4 && math.Abs(byStd/(2*step*pdf)-1) < 1e-4) {
			t.Errorf("at %v the derivatives are %v and %v, want %v and %v", z, cdf, pdf, byZ/(2*step), byStd/(2*step))
		}
	}
}

func TestLogEntropyLoss(t *testing.T) {
	// From mpmath, with 100 digits.
	for _, c := range []struct{ z, value, slope float64 }{
		{-1000000.0, 2.6556650189744904, -7.025210414474415e-08},
		{-40, 1.4131955256504336, -0.006068969644677726},
		{-4.5, 0.6969898305400241, -0.09438244647915342},
		{-3.5, 0.588414575970873, -0.12510386072990212},
		{0, -0.36651292058166435, -0.5755520495360812},
		{3, -4.8273681185485895, -2.774717038781202},
		{7.5, -27.687825233769896, -7.3755255628024585},
		{8.5, -35.570072479242114, -8.388527624603691},
		{60, -1797.5171859043578, -59.983351831302826},
	} {
		if value, slope := LogEntropyLoss(c.z); !(math.Abs(value/c.value-1) < 1e-11 && math.Abs(slope/c.slope-1) < 1e-11) {
			t.Errorf("at %v it is %v with the slope %v, want %v and %v", c.z, value, slope, c.value, c.slope)
		}
	}
}
