package stats

import (
	"math"
	"slices"
)

// Floor is the regret below which a score sees no difference.
const Floor = 1e-3

// score returns the geometric mean of regrets, each at least [Floor]. It is NaN if one of them is.
func score(regrets []float64) float64 {
	if highest := max(slices.Max(regrets), Floor); highest == max(slices.Min(regrets), Floor) {
		return highest // exactly, which a logarithm would not give back
	}
	logs := make([]float64, len(regrets))
	for i, regret := range regrets {
		logs[i] = math.Log(max(regret, Floor))
	}
	return math.Exp(mean(logs))
}

// mean adds in order, so that its last bit does not depend on where xs lies in memory.
func mean(xs []float64) float64 {
	offset, n := 0.0, float64(len(xs))
	for _, x := range xs {
		offset += x/n - xs[0]/n
	}
	return xs[0] + offset
}

// standardError returns that of the mean, which is NaN for one value.
func standardError(xs []float64) float64 {
	centre, length, n := mean(xs), 0.0, float64(len(xs))
	for _, x := range xs {
		length = math.Hypot(length, x-centre)
	}
	return length / math.Sqrt(n*(n-1))
}

// quantile interpolates between sorted losses, as NumPy and R do by default.
// It is NaN where that would involve an infinite one.
func quantile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	q := sorted[int(whole)]
	if part > 0 && sorted[int(whole)+1] != q {
		q = q*(1-part) + sorted[int(whole)+1]*part
	}
	if math.IsInf(q, 0) {
		return math.NaN()
	}
	return q
}

// loss returns a value with lower being better, and with NaN the worst of all.
func loss(value float64, maximize bool) float64 {
	switch {
	case math.IsNaN(value):
		return math.Inf(1)
	case maximize:
		return 0 - value
	}
	return value
}

// Quartiles describes the spread of values over seeds. Each is NaN if it
// falls among runs that have no value.
type Quartiles struct{ Low, Median, High float64 }

func quartiles(values []float64, maximize bool) Quartiles {
	losses := make([]float64, len(values))
	for i, value := range values {
		losses[i] = loss(value, maximize)
	}
	slices.Sort(losses)
	q := Quartiles{quantile(losses, 0.25), quantile(losses, 0.5), quantile(losses, 0.75)}
	if maximize {
		return Quartiles{0 - q.High, 0 - q.Median, 0 - q.Low}
	}
	return q
}
