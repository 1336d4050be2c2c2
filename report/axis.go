package report

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/internal/sheet"
)

const (
	// A log axis spans more decades than these only to reach the score's floor, so
	// that one method's last digits do not flatten all the other curves.
	decades = 9
	// An axis keeps within these magnitudes, so that its own arithmetic cannot overflow.
	largest, smallest = 1e300, 1e-300
)

// setLog makes a cover the positive levels, in whole powers of ten.
func setLog(a *plot.Axis, levels []float64) {
	low, high := 0.0, 0.0
	if positive := slices.DeleteFunc(slices.Clone(levels), func(y float64) bool { return y <= 0 }); len(positive) > 0 {
		exponent := func(y float64) float64 { return math.Log10(min(max(y, smallest), largest)) }
		low, high = math.Floor(exponent(slices.Min(positive))), math.Ceil(exponent(slices.Max(positive)))
	}
	if slices.Contains(levels, 0) || low == high {
		low-- // so that 0 lies well below every other value
	}
	low = max(low, min(high-decades, math.Round(math.Log10(stats.Floor))))
	var ticks plot.ConstantTicks
	stride := int(math.Ceil((high - low) / decades))
	for exponent := int(high); exponent >= int(low); exponent -= stride {
		ticks = append(ticks, plot.Tick{Value: math.Pow10(exponent), Label: tickLabel(math.Pow10(exponent))})
	}
	a.Min, a.Max, a.Scale, a.Tick.Marker = math.Pow10(int(low)), math.Pow10(int(high)), plot.LogScale{}, ticks
}

// setLinear makes a cover the range from low to high, with ticks at round
// numbers that are at least leastGap apart.
func setLinear(a *plot.Axis, low, high, leastGap float64) {
	low, high = min(max(low, -largest), largest), min(max(high, -largest), largest)
	if size := max(math.Abs(low), math.Abs(high)); high-low <= max(1e-12*size, smallest) {
		margin := max(size/10, 1)
		low, high = low-margin, high+margin
	}
	const mostGaps = 6
	rough := max((high-low)/mostGaps, leastGap)
	gap := math.Pow10(int(math.Floor(math.Log10(rough))))
	multiples := []float64{1, 2, 5, 10, 20}
	gap *= multiples[slices.IndexFunc(multiples, func(m float64) bool { return m*gap >= rough })]
	var ticks plot.ConstantTicks
	for k := math.Ceil(low / gap); k*gap <= high; k++ {
		ticks = append(ticks, plot.Tick{Value: k * gap, Label: tickLabel(k * gap)})
	}
	a.Min, a.Max, a.Tick.Marker = low, high, ticks
}

// tickLabel writes a round number without its rounding error.
func tickLabel(value float64) string {
	if value == 0 {
		return "0" // never -0
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 14, 64), 64)
	if math.Abs(rounded) < 1e6 {
		return sheet.FormatNumber(rounded)
	}
	return strconv.FormatFloat(rounded, 'g', -1, 64)
}
