// Package normal computes functions of the standard normal distribution that
// stay accurate far into its lower tail.
package normal

import "math"

const logSqrt2Pi = 0.91893853320467274178

// tailStart is where direct formulas begin to lose digits and the continued fraction converges fast.
const tailStart = -4

// PDF returns the density φ(z).
func PDF(z float64) float64 { return math.Exp(logPDF(z)) }

// CDF returns the probability Φ(z) of a value below z.
func CDF(z float64) float64 { return 0.5 * math.Erfc(-z/math.Sqrt2) }

func logPDF(z float64) float64 { return -0.5*z*z - logSqrt2Pi }

// LogCDF returns log Φ(z) and its derivative.
func LogCDF(z float64) (value, slope float64) {
	if z < tailStart {
		slope = -z + tailExcess(-z)
		return logPDF(z) - math.Log(slope), slope
	}
	if z > 0 {
		above := CDF(-z)
		return math.Log1p(-above), PDF(z) / (1 - above)
	}
	p := CDF(z)
	return math.Log(p), PDF(z) / p
}

// LogShortfall returns the logarithm of h = φ(z) + zΦ(z), the expected amount
// by which a value falls short of z, and the ratios Φ(z)/h and φ(z)/h.
func LogShortfall(z float64) (value, cdfRatio, pdfRatio float64) {
	if z < tailStart {
		excess := tailExcess(-z)
		pdfRatio = (excess - z) / excess
		return logPDF(z) - math.Log(pdfRatio), 1 / excess, pdfRatio
	}
	cdf, pdf := CDF(z), PDF(z)
	h := pdf + z*cdf
	return math.Log(h), cdf / h, pdf / h
}

// LogEntropyLoss returns the logarithm of zφ(z)/2Φ(z) − log Φ(z), the entropy
// that a value loses when it is known to lie below z, and its derivative.
func LogEntropyLoss(z float64) (value, slope float64) {
	if z < tailStart {
		inner := innerFraction(-z)
		excess := 1 / (inner - z)
		loss := z*excess/2 + logSqrt2Pi + math.Log(excess-z)
		return math.Log(loss), -(excess - z) * excess * inner / 2 / loss
	}
	cdf, pdf := CDF(z), PDF(z)
	// The loss is taken as a multiple of φ(z), which underflows.
	multiple := z / (2 * cdf)
	if z > -2*tailStart {
		multiple += 1 / (z + tailExcess(z))
	} else {
		logCDF, _ := LogCDF(z)
		multiple -= logCDF / pdf
	}
	return logPDF(z) + math.Log(multiple), -(1 + z*(z+pdf/cdf)) / (2 * cdf * multiple)
}

// tailExcess returns E[Z - x | Z > x] for x ≥ 4, by Laplace's continued fraction 1/(x + 2/(x + 3/(x + ...))).
func tailExcess(x float64) float64 { return 1 / (x + innerFraction(x)) }

// innerFraction returns 2/(x + 3/(x + ...)).
func innerFraction(x float64) float64 {
	// The denominator is kept as x·p/q, which spares a division at each level.
	p, q, t := 1.0, 1.0, 1/(x*x)
	for k := math.Floor(5 + 140/x); k > 2; k-- {
		p, q = p+k*t*q, p
	}
	return 2 * q / (x * p)
}

// Standardize returns (x - mean)/std and the deviation that it used, which is
// raised just enough to keep the result, its square and their derivatives finite.
func Standardize(x, mean, std float64) (z, usedStd float64) {
	usedStd = max(std, 1e-80*math.Abs(x-mean), 1e-40)
	return (x - mean) / usedStd, usedStd
}
