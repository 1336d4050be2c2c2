package spec

import (
	"errors"
	"strings"
	"unicode"

	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/study/outcome"
)

// The columns with which every sheet of trials starts.
const (
	TrialColumn = "trial"
	StateColumn = "state"
)

// The columns that follow the outcomes, in a study with limits and in one with a fidelity.
const (
	FeasibleColumn  = "feasible"
	ContinuesColumn = "continues"
)

// MaxOutcomes limits the objectives and other outcomes together.
const MaxOutcomes = 1000

// checkNames makes sure that every name can head a column of its own.
func checkNames(f file) error {
	if len(f.Objectives)+len(f.Outcomes) > MaxOutcomes {
		return f.Key("outcomes").Errorf("there are more than the limit of %d outcomes", MaxOutcomes)
	}
	var errs []error
	uses := map[string]string{}
	claim := func(at yamlfile.Node, name, use string) {
		switch other, taken := uses[name]; {
		case strings.EqualFold(name, TrialColumn) || strings.EqualFold(name, StateColumn):
			errs = append(errs, at.Errorf("the name %q is reserved for bolab's own column; choose another", name))
		case name == "" || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl):
			errs = append(errs, at.Errorf("the name %q must be one line of text, with no space at either end", name))
		case taken:
			errs = append(errs, at.Errorf("%q cannot be both %s and %s", name, other, use))
		}
		uses[name] = use
	}
	claimOutcome := func(at yamlfile.Node, name, use string) {
		before := len(errs)
		if claim(at, name, use); len(errs) == before {
			claim(at, outcome.ErrorName(name), "the standard error of "+name)
		}
	}
	for j, entry := range f.Parameters {
		use := "a parameter"
		if f.Fidelity != nil && j == len(f.Parameters)-1 {
			use = "the fidelity"
		}
		claim(entry.Node, entry.Name, use)
	}
	for _, entry := range f.Objectives {
		claimOutcome(entry.Node, entry.Name, "an objective")
	}
	for i, name := range f.Outcomes {
		claimOutcome(f.Key("outcomes").Item(i), name, "an outcome")
	}
	return errors.Join(errs...)
}
