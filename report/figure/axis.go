package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Axis maps values to places along one side of a chart.
type Axis struct {
	Title string

	low, high float64
	log       bool
	// leastGap is that between the ticks of a linear axis.
	leastGap float64
	// foot is the tick at the low end of a log axis that has values beyond it.
	foot *tick
	// names holds the ticks of an axis that [Named] made, and words whether they are.
	names []tick
	words bool
}

type tick struct {
	value float64
	Label
}

const (
	// An axis keeps within these magnitudes, so that its own arithmetic cannot overflow.
	largest, smallest = 1e300, 1e-300
	// padding is the share of its length that an axis goes on beyond the values.
	padding = 0.04
)

// Span returns a linear axis from low to high, with ticks at least leastGap apart.
func Span(title string, low, high, leastGap float64) Axis {
	low, high = min(max(low, -largest), largest), min(max(high, -largest), largest)
	if size := max(math.Abs(low), math.Abs(high)); high-low <= max(1e-12*size, smallest) {
		margin := size / 10
		if size < 1e-290 {
			margin = 1
		}
		low, high = low-margin, high+margin
	}
	return Axis{Title: title, low: low, high: high, leastGap: leastGap}
}

// Linear returns an axis with room for the finite ones among values.
func Linear(title string, values []float64) Axis {
	low, high := extent(values, math.Inf(-1))
	a := Span(title, low, high, 0)
	margin := padding * (a.high - a.low)
	a.low, a.high = a.low-margin, a.high+margin
	return a
}

// Log returns a logarithmic axis with room for the finite ones among values. It
// spans more than nine decades only to reach keep, so that one series' last digits
// do not flatten the others. Values below it, and 0, are drawn at its foot.
func Log(title string, values []float64, keep float64) Axis {
	const decades = 9
	low, high := extent(values, 0)
	low, high = math.Log10(min(max(low, smallest), largest)), math.Log10(min(max(high, smallest), largest))
	margin := max(padding*(high-low), 0.02)
	a := Axis{Title: title, log: true, low: math.Pow(10, low-margin), high: math.Pow(10, min(high+margin, 308))}
	if limit := int(min(math.Ceil(high)-decades, math.Round(math.Log10(keep)))); low < float64(limit) {
		a.low, a.high = math.Pow10(limit), math.Pow(10, min(high+padding*decades, 308))
		a.foot = &tick{a.low, Label{Text: "≤10", Exponent: signed(strconv.Itoa(limit))}}
	} else if slices.Contains(values, 0) {
		a.low = math.Pow(10, max(low-max((high-low)/6, 0.3), -305))
		a.foot = &tick{a.low, Label{Text: "0"}}
	}
	return a
}

// extent returns the lowest and the highest finite value above a limit, or 1 for both if there is none.
func extent(values []float64, limit float64) (low, high float64) {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !(v > limit) || math.IsInf(v, 0) })
	if len(values) == 0 {
		return 1, 1
	}
	return slices.Min(values), slices.Max(values)
}

// share returns how far along the axis a value lies, from 0 to 1. Values beyond it lie at its ends.
func (a Axis) share(value float64) float64 {
	low, high, value := a.low, a.high, min(max(value, a.low), a.high)
	if a.log {
		low, high, value = math.Log(low), math.Log(high), math.Log(value)
	}
	return (value - low) / (high - low)
}

// ticks returns as many round values as fit a length, if each takes the room that extent gives.
func (a Axis) ticks(length float64, extent func(Label) float64) []tick {
	if a.names != nil {
		return a.spacedNames(length, nameHeight)
	}
	crowded := func(s, t tick) bool {
		return length*math.Abs(a.share(t.value)-a.share(s.value)) < (extent(s.Label)+extent(t.Label))/2
	}
	for gaps := 7; ; gaps-- {
		ticks := a.roundValues(gaps)
		if a.foot != nil {
			foot := *a.foot
			foot.Size = SmallSize
			ticks = append([]tick{foot}, slices.DeleteFunc(ticks, func(t tick) bool { return crowded(foot, t) })...)
		}
		fits := true
		for i := 1; i < len(ticks); i++ {
			fits = fits && !crowded(ticks[i-1], ticks[i])
		}
		if fits || gaps == 1 {
			return ticks
		}
	}
}

// roundValues returns ticks that divide the axis into at most about so many gaps.
func (a Axis) roundValues(gaps int) (ticks []tick) {
	add := func(value float64, l Label) {
		if l.Size = SmallSize; value >= a.low && value <= a.high {
			ticks = append(ticks, tick{value, l})
		}
	}
	low, high := math.Log10(a.low), math.Log10(a.high)
	switch {
	case a.log && (high-low >= 2 || high-low >= 1 && gaps < 5):
		stride := int(math.Ceil((high - low) / float64(gaps)))
		for power := stride * int(math.Floor(low/float64(stride))); float64(power) <= high; power += stride {
			add(math.Pow10(power), Label{Text: "10", Exponent: signed(strconv.Itoa(power))})
		}
	case a.log && high-low >= 0.9 && gaps >= 5:
		for power := int(math.Floor(low)); float64(power) <= high; power++ {
			for _, digit := range []float64{1, 2, 5} {
				add(digit*math.Pow10(power), number(digit*math.Pow10(power)))
			}
		}
	default:
		gap := roundUp(max((a.high-a.low)/float64(gaps), a.leastGap))
		for k := math.Ceil(a.low / gap); k*gap <= a.high; k++ {
			add(k*gap, number(k*gap))
		}
	}
	return ticks
}

// roundUp returns the least number that is not below x, and is 1, 2 or 5 times a power of ten.
func roundUp(x float64) float64 {
	power, multiples := math.Pow10(int(math.Floor(math.Log10(x)))), []float64{1, 2, 5, 10, 20}
	return power * multiples[slices.IndexFunc(multiples, func(m float64) bool { return m*power >= x })]
}

// number writes a round number without its rounding error.
func number(value float64) Label {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 14, 64), 64)
	if rounded == 0 {
		return Label{Text: "0"} // never −0
	}
	if size := math.Abs(rounded); size >= 1e-4 && size < 1e6 {
		return Label{Text: signed(strconv.FormatFloat(rounded, 'f', -1, 64))}
	}
	digits, exponent, _ := strings.Cut(strconv.FormatFloat(rounded, 'e', -1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return Label{Text: signed(digits) + "×10", Exponent: signed(strconv.Itoa(power))}
}

// signed gives a number a true minus sign.
func signed(number string) string { return strings.Replace(number, "-", "−", 1) }
