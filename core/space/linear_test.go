package space

import (
	"math"
	"testing"
)

func TestVerdictsAgainEqualFreshOnes(t *testing.T) {
	s := expressionSpace(t)
	before, after := Setting{0.1, 0.2, 4, 0, 1, 1, math.NaN()}, Setting{0.7, 0.2, 1, 0, 1, 0, math.NaN()}
	for expression, isLinear := range map[string]bool{
		"a + a-b + m <= 0.5":                true,
		"2 * (a - max / 4) > -(a-b * 3)":    true,
		"not (a + max >= 2)":                true,
		"a + max == 1.7":                    true,
		"a + max != 1.7":                    false,
		"a * max <= 0.5":                    false,
		"1 / max <= 0.5":                    false,
		"a + batch <= 40":                   false,
		"a <= 0.5 or max <= 2":              false,
		"max > 2 ? a <= 0.5 : a + max <= 2": false,
	} {
		parts, _, err := s.compile(expression)
		if err != nil {
			t.Fatal(err)
		}
		p := parts[0]
		got, want := p.again(after, p(before), []int{0, 2, 5}, []float64{0.1, 4, 1}), p(after)
		if (got.linear != nil) != isLinear || got.holds != want.holds || math.Abs(got.gap-want.gap) > 1e-14 {
			t.Errorf("%s: got %+v, want %+v, linear %t", expression, got, want, isLinear)
		}
	}
}

// A walk may move a parameter that its start has switched off, and whose value is thus NaN.
func TestVerdictAgainSurvivesAnInactiveValue(t *testing.T) {
	s := expressionSpace(t)
	before, after := Setting{0.1, 0.2, 4, 0, 1, 1, math.NaN()}, Setting{0.1, 0.2, 4, 0, 1, 1, 0.5}
	for _, expression := range []string{"a <= 0.5", "a + m <= 0.5", "m <= 0.4"} {
		parts, _, err := s.compile(expression)
		if err != nil {
			t.Fatal(err)
		}
		p := parts[0]
		if got, want := p.again(after, p(before), []int{6}, before[6:]), p(after); got != want {
			t.Errorf("%s: got %+v, want %+v", expression, got, want)
		}
	}
}
