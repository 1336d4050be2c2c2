package sdk

import (
	"fmt"
	"reflect"

	"github.com/bolab-project/bolab/core"
)

// Kind is the role that a component fills.
type Kind string

// The kinds of component.
const (
	KindSurrogate   Kind = "surrogate"
	KindAcquisition Kind = "acquisition"
	KindOptimizer   Kind = "optimizer"
	KindProblem     Kind = "problem"
)

// Component is a named recipe for parts.
type Component struct {
	kind               Kind
	name, doc, version string
	defaults           any
}

// Surrogate declares a surrogate.
func Surrogate(name, doc string, defaults core.Surrogate) Component {
	return Component{kind: KindSurrogate, name: name, doc: doc, defaults: defaults}
}

// Acquisition declares an acquisition.
func Acquisition(name, doc string, defaults core.Acquisition) Component {
	return Component{kind: KindAcquisition, name: name, doc: doc, defaults: defaults}
}

// Optimizer declares a whole method.
func Optimizer(name, doc string, defaults core.Optimizer) Component {
	return Component{kind: KindOptimizer, name: name, doc: doc, defaults: defaults}
}

// Problem declares a problem to optimise.
func Problem(name, doc string, defaults Evaluator) Component {
	return Component{kind: KindProblem, name: name, doc: doc, defaults: defaults}
}

// WithVersion returns c with a version, which is part of a run's identity.
// Change it whenever the component's answers change.
func (c Component) WithVersion(version string) Component {
	c.version = version
	return c
}

// Kind returns the role that c fills.
func (c Component) Kind() Kind { return c.kind }

// Name returns the name by which users choose c.
func (c Component) Name() string { return c.name }

// Describe returns what c tells a host about itself. It fails if c's options
// are wrongly declared.
func (c Component) Describe() (Description, error) {
	fields, err := optionFields(c.defaults)
	if err != nil {
		return Description{}, fmt.Errorf("%s %s: %w", c.kind, c.name, err)
	}
	d := Description{Kind: c.kind, Name: c.name, Version: c.version, Doc: c.doc, Traits: core.TraitsOf(c.defaults)}
	for _, f := range fields {
		d.Options = append(d.Options, f.Option)
	}
	return d, d.Check()
}

// New returns a part of c in this process. The options are given as a user
// types them, and T is the part's role or its own type:
//
//	surrogate, err := sdk.New[core.Surrogate](c, map[string]string{"kernel": "rbf"})
func New[T any](c Component, options map[string]string) (T, error) {
	var none T
	description, err := c.Describe()
	if err != nil {
		return none, err
	}
	resolved, err := description.Resolve(options)
	if err != nil {
		return none, err
	}
	part, err := c.Configure(resolved)
	if err != nil {
		return none, err
	}
	typed, ok := part.(T)
	if !ok {
		return none, fmt.Errorf("%s %s is a %T, not a %v", c.kind, c.name, part, reflect.TypeFor[T]())
	}
	return typed, nil
}

// Configure returns a validated copy of c's defaults with the options set,
// which come from [Description.Resolve].
func (c Component) Configure(options Options) (any, error) {
	fields, err := optionFields(c.defaults)
	if err != nil {
		return nil, err
	}
	defaults := reflect.ValueOf(c.defaults)
	part := reflect.New(reflect.Indirect(defaults).Type())
	part.Elem().Set(reflect.Indirect(defaults))
	if err := setOptions(part.Elem(), fields, options); err != nil {
		return nil, err
	}
	if validator, ok := part.Interface().(interface{ Validate() error }); ok {
		if err := validator.Validate(); err != nil {
			return nil, err
		}
	}
	if defaults.Kind() == reflect.Pointer {
		return part.Interface(), nil
	}
	return part.Elem().Interface(), nil
}
