package space

import (
	"fmt"
	"math"
)

// Excludes says why a setting that somebody has tried is not one of the space's, or is "". It is more
// lenient than the space is with its own: a value may lie between steps, and a sum may be missed as by weighing.
func (s *Space) Excludes(setting Setting) string {
	for j, v := range setting {
		fixed, isFixed := s.fixed[j]
		if isFixed && v != fixed && !math.IsNaN(v) {
			return fmt.Sprintf("%s is not %s", s.axes[j].Name, s.Format(j, fixed))
		}
		if !isFixed && (s.spans == nil || v < s.spans[j][0] || v > s.spans[j][1]) {
			if why := s.OutOfRange(j, v); why != "" {
				return why
			}
		}
	}
	for k, constraint := range s.constraints {
		if v := constraint(setting); v.isBroken() && !(math.Abs(v.gap) < s.weighing(k, v)*v.size) {
			return fmt.Sprintf("it breaks the constraint %q", s.forms[k].expression)
		}
	}
	return ""
}

// weighing returns the share of its size by which constraint k may be missed through weighing and rounding.
func (s *Space) weighing(k int, v verdict) float64 {
	if count := s.forms[k].count; count != nil && !count.sloped {
		return 0
	}
	if v.equality {
		return 0.01
	}
	amounts := 0
	for j := 0; v.linear != nil && j < s.Dim(); j++ {
		if v.linear.rates[j] != 0 && s.axes[j].Type == TypeFloat {
			amounts++
		}
	}
	// A limit on one parameter or on whole numbers is meant exactly.
	if amounts < 2 {
		return 0
	}
	return 0.001
}

// OutOfRange says that v lies beyond parameter j's bounds, or is "".
func (s *Space) OutOfRange(j int, v float64) string {
	p := &s.axes[j].Parameter
	low, high := p.Low, p.High
	if s.IsText(j) {
		return ""
	} else if len(p.Values) > 0 {
		low, _ = s.Parse(j, p.Values[0])
		high, _ = s.Parse(j, p.Values[len(p.Values)-1])
	}
	if v < low || v > high {
		return fmt.Sprintf("%s=%s lies outside %s to %s", p.Name, s.Format(j, v), s.Format(j, low), s.Format(j, high))
	}
	return ""
}
