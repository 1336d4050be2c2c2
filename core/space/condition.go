package space

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// condition says when a parameter is active.
type condition struct {
	parameter int
	when      predicate
}

func (c condition) holdsFor(setting Setting) bool {
	v := c.when(setting)
	return v.holds && !v.moot
}

// compileConditions orders the conditions so that parents come before their children.
func (s *Space) compileConditions() error {
	const visiting, done = 1, 2
	state := make([]int, s.Dim())
	var visit func(j int) error
	visit = func(j int) error {
		a := &s.axes[j]
		if a.When == "" || state[j] == done {
			return nil
		}
		fail := func(err error) error { return &ParameterError{Index: j, Name: a.Name, Field: "when", Err: err} }
		if state[j] == visiting {
			return fail(errors.New("its condition depends on the parameter itself"))
		}
		state[j] = visiting
		parts, parents, err := s.compile(a.When)
		if err != nil {
			return fail(err)
		}
		for _, parent := range parents {
			if err := visit(parent); err != nil {
				return err
			}
		}
		state[j], s.tied = done, append(s.tied, parents...)
		s.conditions = append(s.conditions, condition{parameter: j, when: allOf(parts...)})
		return nil
	}
	for j := range s.axes {
		if err := visit(j); err != nil {
			return err
		}
	}
	return nil
}

// Complete returns a copy of a setting that someone typed, with its inactive
// parameters cleared. It is an error for an active one to be NaN.
func (s *Space) Complete(setting Setting) (Setting, error) {
	if len(setting) != s.Dim() {
		return nil, fmt.Errorf("the setting has %d values for %d parameters", len(setting), s.Dim())
	}
	setting = slices.Clone(setting)
	inactive := make([]bool, len(setting))
	for _, c := range s.conditions {
		if !c.holdsFor(setting) {
			setting[c.parameter], inactive[c.parameter] = math.NaN(), true
		}
	}
	for j, v := range setting {
		var err error
		switch a := &s.axes[j]; {
		case inactive[j]:
		case math.IsNaN(v):
			err = errors.New("it has no value")
		case !a.isIndexed():
			err = s.CheckNumber(j, v)
		case !a.isLegal(v):
			err = fmt.Errorf("%v is not the index of one of its %d values", v, a.levels)
		}
		if err != nil {
			return nil, fmt.Errorf("parameter %q: %w", s.axes[j].Name, err)
		}
	}
	return setting, nil
}
