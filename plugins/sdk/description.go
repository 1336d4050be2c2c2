package sdk

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/spelling"
)

// Description is what a component tells a host about itself.
type Description struct {
	Kind    Kind
	Name    string
	Version string
	Doc     string
	Options []Option
	// Traits are those under the default options.
	Traits core.Traits
}

// Check reports the first way in which d is wrongly declared.
func (d Description) Check() error {
	if d.Name == "" {
		return fmt.Errorf("a component of kind %q has no name", d.Kind)
	}
	// Study files write a component as {name: ..., plugin: ..., OPTION: ...}.
	taken := map[string]bool{"": true, "name": true, "plugin": true}
	for _, option := range d.Options {
		if taken[option.Name] {
			return fmt.Errorf("%s %s: the option name %q is empty, reserved or used twice", d.Kind, d.Name, option.Name)
		}
		taken[option.Name] = true
		if err := option.checkDeclaration(); err != nil {
			return fmt.Errorf("%s %s: option %s: %w", d.Kind, d.Name, option.Name, err)
		}
	}
	return nil
}

// Resolve reads options as a user typed them and fills in the defaults. Its
// error is an [*OptionError].
func (d Description) Resolve(typed map[string]string) (Options, error) {
	resolved := make(Options, len(d.Options))
	names := make([]string, len(d.Options))
	for i, option := range d.Options {
		names[i], resolved[option.Name] = option.Name, option.Default
	}
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, &OptionError{name, errors.New(d.Name + " has no such option" + spelling.Hint(name, names))}
		}
		value, err := d.Options[i].parse(typed[name])
		if err != nil {
			return nil, &OptionError{name, err}
		}
		resolved[name] = value
	}
	return resolved, nil
}
