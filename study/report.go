package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
)

// Report is what somebody says of a trial.
type Report struct {
	// Setting holds NaN for each parameter that is not mentioned.
	Setting space.Setting
	// Values holds NaN for an outcome that is to have no value.
	Values outcome.Values
	Failed bool
	Note   string
	// Key, if not 0, makes [Study.Add] safe to repeat: it returns the trial that the same key added before.
	Key int64
}

// ParseReport reads arguments of the form NAME=VALUE. A lone VALUE is the
// objective's, if there is only one. An objective that is NaN or infinite means failure.
func ParseReport(file *spec.Study, arguments []string) (Report, error) {
	r := Report{Setting: file.Blank(), Values: outcome.Values{}}
	names := slices.Concat(file.Space.Names(), file.Outcomes.WithErrors())
	given := map[int]bool{}
	for _, argument := range arguments {
		i, text, err := splitArgument(argument, names, file.Space.Dim())
		switch {
		case err != nil:
			return r, InputError{err}
		case len(file.Objectives) > 1 && !strings.Contains(argument, "="):
			return r, refuse("there are several objectives, so name each value: %s=VALUE", strings.Join(file.Outcomes.Objectives, "=VALUE "))
		case given[i]:
			return r, refuse("%s is given twice", names[i])
		case i < file.Space.Dim():
			r.Setting[i], err = parseValue(file.Space, i, text)
		default:
			err = r.setOutcome(file, names[i], text)
		}
		if given[i] = true; err != nil {
			return r, refuse("%s: %w", names[i], err)
		}
	}
	return r, nil
}

// splitArgument returns the index of the name that an argument gives a value to, and that value.
func splitArgument(argument string, names []string, unnamed int) (int, string, error) {
	name, _, named := strings.Cut(argument, "=")
	if !named {
		return unnamed, argument, nil
	}
	// Both a name and a value may hold further equals signs.
	for end := len(argument) - 1; end >= 0; end-- {
		if argument[end] == '=' {
			if i := sheet.Match(argument[:end], names); i >= 0 {
				return i, argument[end+1:], nil
			}
		}
	}
	return 0, "", fmt.Errorf("%q is neither a parameter nor an outcome%s", name, spelling.Hint(name, names))
}

func parseValue(s *space.Space, j int, text string) (float64, error) {
	if s.IsText(j) {
		return s.Parse(j, text)
	}
	v, err := outcome.ParseNumber(text)
	if err == nil && !outcome.IsFinite(v) {
		err = fmt.Errorf("%q is not a finite number", text)
	}
	if err != nil {
		return 0, err
	}
	return v, s.CheckNumber(j, v)
}

func (r *Report) setOutcome(file *spec.Study, name, text string) error {
	isObjective := slices.Contains(file.Outcomes.Objectives, name)
	if r.Values[name] = math.NaN(); text == "" && !isObjective {
		return nil
	}
	v, err := outcome.ParseNumber(text)
	if outcome.IsFinite(v) {
		r.Values[name] = v
	} else if isObjective {
		r.Failed = true
	}
	return err
}

// hasResult reports whether r says more than a setting.
func (r Report) hasResult() bool { return r.Failed || len(r.Values) > 0 }

// ParseSetting reads arguments of the form NAME=VALUE that name only parameters. The others are NaN.
func ParseSetting(file *spec.Study, arguments []string) (space.Setting, error) {
	for _, argument := range arguments {
		if i, _, err := splitArgument(argument, file.Space.Names(), -1); err != nil || i < 0 {
			name, _, _ := strings.Cut(argument, "=")
			return nil, refuse("expected a parameter and its value, as NAME=VALUE, not %q%s", argument, spelling.Hint(name, file.Space.Names()))
		}
	}
	r, err := ParseReport(file, arguments)
	return r.Setting, err
}
