package spec

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
)

// MaxConstraints limits the number of constraints.
const MaxConstraints = 1000

func (s *Study) setParameters(f file) error {
	var errs []error
	parameters := make([]space.Parameter, len(f.Parameters))
	for j, entry := range f.Parameters {
		p := entry.Value
		parameters[j] = space.Parameter{
			Name: entry.Name, Type: space.Type(p.Type), Low: p.Low, High: p.High, Step: p.Step, Log: p.Log, Values: p.Values, When: p.When,
		}
		isRange := parameters[j].Type == space.TypeFloat || parameters[j].Type == space.TypeInt
		if isRange && !p.Has("values") && (!p.Has("low") || !p.Has("high")) {
			errs = append(errs, entry.Errorf("type %s needs both low and high", p.Type))
		}
		if parameters[j].Type == space.TypeInt && p.High == math.Trunc(p.High) && math.Abs(p.High) < 1000 {
			if err := p.Key("high").Decode(new(int)); err != nil { // it may be 10.000
				errs = append(errs, err)
			}
		}
		if len(p.Values) == 1 && isNumbers(p.Values[0]) {
			errs = append(errs, p.Key("values").Errorf("%.60q is one value; put commas between the numbers", p.Values[0]))
		}
	}
	if errs != nil {
		return errors.Join(errs...)
	}
	var err error
	s.Space, err = space.New(parameters...)
	if mistake, ok := errors.AsType[*space.ParameterError](err); ok {
		return f.Parameters[mistake.Index].Value.Key(mistake.Field).Errorf("%w", mistake.Err)
	}
	if err != nil {
		return f.Key("parameters").Errorf("%w", err)
	}
	if f.Fidelity != nil {
		s.Fidelity = &s.Space.Parameters()[len(parameters)-1]
	}
	return nil
}

// isNumbers reports whether text is several numbers with spaces or semicolons between them.
func isNumbers(text string) bool {
	words := strings.Fields(strings.ReplaceAll(text, ";", " "))
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool {
		_, err := outcome.ParseNumber(word)
		return err != nil
	})
}

func (s *Study) setAssumed(f file) (err error) {
	s.Assumed = s.Blank()
	for j, entry := range f.Parameters {
		if p := entry.Value; p.Assume != nil {
			if s.Assumed[j], err = s.Space.Parse(j, *p.Assume); err != nil {
				return p.Key("assume").Errorf("%w", err)
			}
		}
	}
	return nil
}

func (s *Study) setPriors(f file) error {
	var errs []error
	for j, entry := range f.Parameters {
		p := entry.Value
		if !p.Has("prior") {
			continue
		}
		center, err := s.Space.Parse(j, p.Prior.Center)
		if stray := s.Space.OutOfRange(j, center); err == nil && stray != "" {
			err = errors.New(stray)
		}
		if err != nil {
			errs = append(errs, p.Key("prior").Key("center").Errorf("%w", err))
		}
		s.priors = append(s.priors, loop.Prior{Parameter: entry.Name, Center: center, Confidence: loop.Confidence(p.Prior.Confidence)})
	}
	return errors.Join(errs...)
}

// Blank returns a setting in which no parameter has a value.
func (s *Study) Blank() space.Setting { return slices.Repeat(space.Setting{math.NaN()}, s.Space.Dim()) }

// restrict applies the candidates and then the constraints.
func (s *Study) restrict(f file) error {
	if len(f.Constraints) > MaxConstraints {
		return f.Key("constraints").Errorf("there are more than the limit of %d constraints", MaxConstraints)
	}
	if f.Candidates != "" {
		if err := s.setCandidates(f); err != nil {
			return err
		}
	}
	names := s.Outcomes.All()
	part, limits, err := s.Space.ConstrainOutcomes(f.Constraints, names)
	if mistake, ok := errors.AsType[*space.ConstraintError](err); ok {
		return f.Key("constraints").Item(mistake.Index).Errorf("%w", err)
	}
	s.Space, s.Limits = part, limits
	for _, limit := range s.Limits {
		for _, k := range limit.Outcomes {
			if k >= len(s.Objectives) && !slices.Contains(s.Outcomes.Needed, names[k]) {
				s.Outcomes.Needed = append(s.Outcomes.Needed, names[k])
			}
		}
	}
	return nil
}

func (s *Study) setCandidates(f file) error {
	path := f.Candidates
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(s.Path), path)
	}
	settings, _, err := s.ReadSettings(path)
	if err != nil {
		return err
	}
	if s.Fidelity != nil {
		for _, setting := range settings {
			setting[len(setting)-1] = s.Fidelity.High // which stands for every fidelity
		}
	}
	part, err := s.Space.Among(settings)
	if err != nil {
		return f.Key("candidates").Errorf("%w", err)
	}
	s.Space = part
	return nil
}

// Objection says why a setting would not be suggested, or is "" if it might be.
func (s *Study) Objection(setting space.Setting) string {
	for j, v := range setting {
		if !math.IsNaN(v) && !s.Space.Contains(j, v) && s.Space.Candidates() == nil {
			return fmt.Sprintf("%s=%s is not among the values that the file allows", s.Space.Columns()[j].Name, s.Space.Format(j, v))
		}
	}
	return s.broken(setting)
}

// broken names the first constraint that a setting breaks, or is "".
func (s *Study) broken(setting space.Setting) string {
	if expression := s.Space.Broken(setting); expression != "" {
		return fmt.Sprintf("it breaks the constraint %q", expression)
	}
	return ""
}

// RulesOut says why a result at a setting cannot be the best, whatever its fidelity, or is "".
func (s *Study) RulesOut(setting space.Setting) string {
	if s.Fidelity != nil && setting != nil {
		setting = append(slices.Clone(setting[:len(setting)-1]), s.Fidelity.High)
	}
	return s.Space.Excludes(setting)
}

// Stray names a value that lies outside its parameter's range, as a typing slip would, or is "".
func (s *Study) Stray(setting space.Setting) string {
	for j, v := range setting {
		if stray := s.Space.OutOfRange(j, v); stray != "" {
			return stray
		}
	}
	return ""
}
