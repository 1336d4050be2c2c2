package space

import (
	"fmt"
	"math"
)

// Excludes says why a setting that somebody has tried is not one of the space's, or is "". It is more
// lenient than the space is with its own: a value may lie between steps, and an equality may be missed as by weighing.
func (s *Space) Excludes(setting Setting) string {
	for j, v := range setting {
		fixed, isFixed := s.fixed[j]
		if isFixed && v != fixed && !math.IsNaN(v) {
			return fmt.Sprintf("%s is not %s", s.axes[j].Name, s.Format(j, fixed))
		}
		if !isFixed && s.candidates == nil {
			if why := s.OutOfRange(j, v); why != "" {
				return why
			}
		}
	}
	const weighing = 0.01
	for k, constraint := range s.constraints {
		isCount := s.forms[k].count != nil && !s.forms[k].count.sloped
		if v := constraint(setting); v.isBroken() && (!v.equality || isCount || !(math.Abs(v.gap) <= weighing*v.size)) {
			return fmt.Sprintf("it breaks the constraint %q", s.forms[k].expression)
		}
	}
	return ""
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
