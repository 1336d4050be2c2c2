package experiments

import (
	"context"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// contender is a method with its name.
type contender struct {
	results.Method
	spec method.Spec
}

// methods returns the file's methods, followed by the pairs of its matrix.
func (l *loader) methods(ctx context.Context) (all []contender) {
	add := func(at yamlfile.Node, name string, spec method.Spec) {
		if slices.ContainsFunc(all, func(c contender) bool { return c.Name == name }) {
			l.note(at.Errorf("two methods are named %q; give this pair another name under methods", name))
			return
		}
		if record, err := recordOf(at, spec.Record()); l.note(err) && l.note(checkName(at, name)) {
			all = append(all, contender{results.Method{Name: name, Record: record}, spec})
		}
	}
	for _, entry := range l.Methods {
		if spec, err := l.Resolve(ctx, entry.Value, loop.Shape{Objectives: 1}); l.note(err) {
			add(entry.Node, entry.Name, spec)
		}
	}
	if l.Matrix == nil {
		return all
	}
	for _, surrogate := range l.Matrix.Surrogate {
		for _, acquisition := range l.Matrix.Acquisition {
			pair := method.Definition{Node: acquisition.Node, Surrogate: &surrogate, Acquisition: &acquisition}
			if spec, err := l.Resolve(ctx, pair, loop.Shape{Objectives: 1}); l.note(err) {
				add(pair.Node, label(spec.Surrogate.Name, surrogate)+"+"+label(spec.Acquisition.Name, acquisition), spec)
			}
		}
	}
	return all
}

// checkBaseline notes a baseline that is not among the methods, unless a mistake may have kept it out.
func (l *loader) checkBaseline(methods []contender) {
	var names []string
	for _, m := range methods {
		names = append(names, m.Name)
	}
	if l.Baseline != "" && len(l.mistakes) == 0 && !slices.Contains(names, l.Baseline) {
		l.note(l.Key("baseline").Errorf("%q is not a method%s", l.Baseline, spelling.Hint(l.Baseline, names)))
	}
}

// label returns a component's name with the options that the file gives it, as in ucb(beta=9).
func label(name string, c method.Component) string {
	if len(c.Options) == 0 {
		return name
	}
	options := make([]string, len(c.Options))
	for i, option := range c.Options {
		_ = option.Value.Decode(&options[i]) // it was decoded when the component was resolved
		options[i] = option.Name + "=" + options[i]
	}
	return name + "(" + strings.Join(options, " ") + ")"
}
