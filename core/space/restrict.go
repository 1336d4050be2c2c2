package space

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// Constrain returns the part of s where the expressions hold. It is a
// [*ConstraintError] if a bounded search finds no such setting.
func (s *Space) Constrain(expressions ...string) (*Space, error) {
	part, _, err := s.ConstrainOutcomes(expressions, nil)
	return part, err
}

// ConstraintError is a mistake in one of several expressions.
type ConstraintError struct {
	Index int
	Err   error
}

func (e *ConstraintError) Error() string { return e.Err.Error() }
func (e *ConstraintError) Unwrap() error { return e.Err }

// bind returns the part of s where further constraints hold, or nil if it finds no setting there.
func (s *Space) bind(constraints []predicate, forms []form) *Space {
	if len(constraints) == 0 {
		return s
	}
	part := *s
	part.constraints, part.forms = slices.Concat(s.constraints, constraints), slices.Concat(s.forms, forms)
	if part.presence = newPresence(part.constraints, part.forms); !part.settle() {
		return nil
	}
	return &part
}

// Fix returns the part of s where parameter j has the value v whenever it is
// active. The value may be out of range.
func (s *Space) Fix(j int, v float64) (*Space, error) {
	part := *s
	part.fixed = map[int]float64{j: v}
	maps.Copy(part.fixed, s.fixed)
	part.fixed[j] = v
	if !part.settle() {
		hint := ""
		if !s.Contains(j, v) {
			hint = ", which is outside its range or between its steps"
		}
		alone := make(Setting, s.Dim())
		alone[j] = v
		for k, f := range s.forms {
			if f.least != nil && f.least.Column == j && s.constraints[k](alone).isBroken() {
				hint = fmt.Sprintf(", which breaks %q", f.expression)
			}
		}
		return nil, fmt.Errorf("found no allowed setting with %s = %s%s", s.axes[j].Name, s.Format(j, v), hint)
	}
	return &part, nil
}

// Among returns the part of s that consists of the given settings, less
// repeats and those that break a constraint. They may be out of range.
func (s *Space) Among(candidates []Setting) (*Space, error) {
	part := *s
	part.candidates = make([]Setting, 0, len(candidates))
	part.spans = slices.Repeat([][2]float64{{math.Inf(1), math.Inf(-1)}}, s.Dim())
	seen := make(map[string]bool, len(candidates))
	for i, candidate := range candidates {
		setting, err := s.Complete(candidate)
		if err != nil {
			return nil, fmt.Errorf("candidate %d: %w", i+1, err)
		}
		if key := setting.Key(); !seen[key] {
			seen[key] = true
			part.candidates = append(part.candidates, setting)
		}
		for j, v := range setting {
			if span := &part.spans[j]; !math.IsNaN(v) {
				span[0], span[1] = min(span[0], v), max(span[1], v)
			}
		}
	}
	if !part.settle() {
		return nil, errors.New("no candidate meets the constraints")
	}
	return &part, nil
}

// IsFixed reports whether [Space.Fix] gave parameter j its value.
func (s *Space) IsFixed(j int) bool {
	_, ok := s.fixed[j]
	return ok
}

// IsConstrained reports whether the space has constraints.
func (s *Space) IsConstrained() bool { return len(s.constraints) > 0 }

// IsTied reports whether a condition or a constraint names parameter j.
func (s *Space) IsTied(j int) bool { return slices.Contains(s.tied, j) }

// Candidates returns the settings that [Space.Among] kept, or nil. They must not be modified.
func (s *Space) Candidates() []Setting { return s.candidates }

// Allows reports whether a setting meets the constraints.
func (s *Space) Allows(setting Setting) bool { return allHold(s.constraints, setting) }

// Broken returns the first expression that a setting breaks, abridged if it is long, or "".
func (s *Space) Broken(setting Setting) string {
	for k, constraint := range s.constraints {
		if constraint(setting).isBroken() {
			return s.forms[k].expression
		}
	}
	return ""
}

func allHold(constraints []predicate, setting Setting) bool {
	for _, constraint := range constraints {
		if constraint(setting).isBroken() {
			return false
		}
	}
	return true
}

// settle brings the candidates or the witness in line with a new restriction,
// and reports whether any setting is left.
func (s *Space) settle() bool {
	if s.candidates != nil {
		s.candidates = slices.DeleteFunc(slices.Clone(s.candidates), func(c Setting) bool {
			for j, v := range s.fixed {
				if c[j] != v && !math.IsNaN(c[j]) {
					return true
				}
			}
			return !s.Allows(c)
		})
		return len(s.candidates) > 0
	}
	const maxTries, maxCombinations = 20_000, 1e6
	rng, point, found := core.Seed(0).Rand(), make([]float64, s.Dim()), s.NewPoints(1)
	tries := max(maxTries/(s.Dim()*s.Dim()), 4)
	if s.presence.parts != nil {
		const supports = 200
		s.addWithParts(&found, rng, 1, supports)
	}
	for ; tries > 0 && found.Len() == 0; tries-- {
		s.uniform(point, rng)
		s.Add(&found, point)
	}
	if found.Len() > 0 {
		s.witness = found.Data
		return true
	}
	if s.Combinations() <= maxCombinations {
		for setting := range s.All() {
			s.witness = s.Encode(setting).Data
			return true
		}
	}
	return false
}

// Combinations returns an upper bound on the number of settings, which is
// infinite if a parameter is continuous.
func (s *Space) Combinations() float64 {
	if s.candidates != nil {
		return float64(len(s.candidates))
	}
	count := 1.0
	for j := range s.axes {
		if s.IsContinuous(j) {
			return math.Inf(1)
		}
		if !s.IsFixed(j) {
			count *= float64(s.axes[j].levels)
		}
	}
	return count
}

// All yields every setting once. [Space.Combinations] must be finite.
func (s *Space) All() iter.Seq[Setting] {
	if s.candidates != nil {
		return slices.Values(s.candidates)
	}
	return func(yield func(Setting) bool) {
		levels, point := make([]int, s.Dim()), make([]float64, s.Dim())
		for more := true; more; more = s.advance(levels) {
			for j, level := range levels {
				point[j] = s.axes[j].coordinate(level)
			}
			setting := s.Decode(point)
			// The values of an inactive parameter all give the same setting: keep the first.
			repeat := slices.ContainsFunc(s.conditions, func(c condition) bool {
				return levels[c.parameter] > 0 && math.IsNaN(setting[c.parameter])
			})
			if !repeat && s.Allows(setting) && !yield(setting) {
				return
			}
		}
	}
}

// advance steps levels on like an odometer, and reports whether it did not wrap round.
func (s *Space) advance(levels []int) bool {
	for j := len(levels) - 1; j >= 0; j-- {
		if levels[j]++; levels[j] < s.axes[j].levels && !s.IsFixed(j) {
			return true
		}
		levels[j] = 0
	}
	return false
}
