package view

import (
	"math"
	"slices"
	"strconv"

	"github.com/bolab-project/bolab/core/space"
)

// Rounded returns a setting that is easier to read, and as good to type in. Only the
// digits of a continuous value that are below a millionth of its range go, and only
// if the setting then meets the same constraints and conditions. It keeps nil.
func Rounded(s *space.Space, setting space.Setting) space.Setting {
	if setting == nil || s.Candidates() != nil {
		return setting
	}
	rounded := slices.Clone(setting)
	for j, p := range s.Parameters() {
		if s.IsContinuous(j) {
			rounded[j] = roundWithin(setting[j], p.Low, p.High)
		}
	}
	if completed, err := s.Complete(rounded); err != nil || completed.Key() != rounded.Key() || s.Allows(rounded) != s.Allows(setting) {
		return setting
	}
	return rounded
}

// roundWithin never moves a value onto or across a bound, nor shortens one that somebody may have typed.
func roundWithin(v, low, high float64) float64 {
	const typedDigits, allDigits, precision = 10, 17, 1e-6
	if round(v, typedDigits) == v {
		return v
	}
	for digits := Digits; digits < allDigits; digits++ {
		r := round(v, digits)
		if math.Abs(r-v) <= precision*(high-low) && (r-low)/(v-low) > 0 && (r-high)/(v-high) > 0 && v != low && v != high {
			return r
		}
	}
	return v
}

func round(v float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64)
	return rounded
}
