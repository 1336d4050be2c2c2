package space

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/internal/spelling"
)

// IsText reports whether parameter j's values are words, of which a setting
// holds the index. That is so for choices, and for ordinals unless every value
// is a number.
func (s *Space) IsText(j int) bool { return s.axes[j].isIndexed() }

// Format returns the value v of parameter j as text: a listed value as it was
// typed, a number so that it reads back exactly, and nothing if it is inactive.
func (s *Space) Format(j int, v float64) string {
	a := &s.axes[j]
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return ""
	case a.isIndexed():
		return a.Values[int(v)]
	case a.hasNumericLevels() && a.isLegal(v):
		return a.Values[a.level(a.encode(v))]
	case size != 0 && (size < 1e-4 || size >= 1e16):
		return strconv.FormatFloat(v, 'e', -1, 64)
	case a.Step > 0 && a.decimals <= 15 && a.isLegal(v):
		return strconv.FormatFloat(v, 'f', max(a.decimals, decimalsOf(v)), 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// Parse reads a value of parameter j. A number may lie out of range or between
// the legal values, as past results can; see [Space.Contains]. A word may
// differ from the listed one in letter case, or in how a number is spelt,
// provided that only one value matches.
func (s *Space) Parse(j int, text string) (float64, error) {
	a := &s.axes[j]
	if a.isIndexed() {
		level, err := a.find(text)
		return float64(level), err
	}
	v, ok := parseNumber(text)
	if !ok {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	return v, s.CheckNumber(j, v)
}

// CheckNumber returns an error if the models cannot place v on parameter j's scale.
func (s *Space) CheckNumber(j int, v float64) error {
	a := &s.axes[j]
	if a.Log && v <= 0 {
		return fmt.Errorf("%v cannot be put on a log scale", v)
	}
	if !(math.Abs(a.encode(v)) <= 1e9) {
		return fmt.Errorf("%v is over a billion times the range away from it", v)
	}
	return nil
}

// Contains reports whether v is one of the values of parameter j that may be suggested.
func (s *Space) Contains(j int, v float64) bool { return s.axes[j].isLegal(v) }

func (a *axis) isLegal(v float64) bool {
	if a.levels == 0 {
		return a.Low <= v && v <= a.High
	}
	u := a.encode(v)
	return !math.IsNaN(u) && a.decode(u) == v
}

// find returns the index of a listed value.
func (a *axis) find(text string) (int, error) {
	if level, ok := a.index[text]; ok {
		return level, nil
	}
	number, isNumber := parseNumber(text)
	matches := func(value string) bool {
		if other, ok := parseNumber(value); ok && isNumber {
			return other == number
		}
		return strings.EqualFold(strings.TrimSpace(value), strings.TrimSpace(text))
	}
	first := slices.IndexFunc(a.Values, matches)
	if first < 0 {
		return 0, fmt.Errorf("%q is not among the values%s", text, spelling.Hint(text, a.Values))
	}
	if next := slices.IndexFunc(a.Values[first+1:], matches); next >= 0 {
		return 0, fmt.Errorf("%q could be %q or %q", text, a.Values[first], a.Values[first+1+next])
	}
	return first, nil
}

func parseNumber(text string) (float64, bool) {
	v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return v, err == nil && isFinite(v)
}

// parseAll returns the texts as numbers, or nil if one of them is not.
func parseAll(texts []string) []float64 {
	numbers := make([]float64, len(texts))
	for i, text := range texts {
		var ok bool
		if numbers[i], ok = parseNumber(text); !ok {
			return nil
		}
	}
	return numbers
}
