package experiments

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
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
	// specs holds what it is on each shape of problem.
	specs map[loop.Shape]method.Spec
}

// methods returns the file's methods, followed by the pairs of its matrix.
func (l *loader) methods(ctx context.Context, problems []problem) (all []contender) {
	if len(problems) == 0 {
		// Every problem has a mistake, and a plain one brings out those of the methods.
		problems = []problem{{shape: loop.Shape{Objectives: 1}}}
	}
	add := func(at yamlfile.Node, name string, c contender) {
		if slices.ContainsFunc(all, func(other contender) bool { return other.Name == name }) {
			l.note(at.Errorf("two methods are named %q; give this pair another name under methods", name))
		} else if c.Name = name; l.note(checkName(at, name)) {
			all = append(all, c)
		}
	}
	for _, entry := range l.Methods {
		if c, err := l.contender(ctx, entry.Value, problems); l.note(err) {
			add(entry.Node, entry.Name, c)
		}
	}
	if l.Matrix == nil {
		return all
	}
	for _, surrogate := range l.Matrix.Surrogate {
		for _, acquisition := range l.Matrix.Acquisition {
			pair := method.Definition{Node: acquisition.Node, Surrogate: &surrogate, Acquisition: &acquisition}
			if c, err := l.contender(ctx, pair, problems); l.note(err) {
				spec := c.specs[problems[0].shape]
				add(pair.Node, label(spec.Surrogate.Name, surrogate)+"+"+label(spec.Acquisition.Name, acquisition), c)
			}
		}
	}
	return all
}

// contender resolves a method for each of the problems.
func (l *loader) contender(ctx context.Context, d method.Definition, problems []problem) (contender, error) {
	c := contender{results.Method{Variants: map[string]json.RawMessage{}}, map[loop.Shape]method.Spec{}}
	if err := d.CheckSchedule(slices.ContainsFunc(problems, func(p problem) bool { return p.shape.Fidelity })); err != nil && len(l.mistakes) == 0 {
		return c, err
	}
	for _, p := range problems {
		spec, known := c.specs[p.shape]
		if !known {
			var err error
			if spec, err = l.Resolve(ctx, d, p.shape); err != nil {
				return c, l.blame(ctx, d, p, problems, err)
			}
			c.specs[p.shape] = spec
		}
		record, err := recordOf(d.Node, methodRecord(spec))
		switch {
		case err != nil:
			return c, err
		case c.Record == nil:
			c.Record = record
		case !bytes.Equal(record, c.Record):
			c.Variants[p.Name] = record
		}
	}
	return c, nil
}

// blame adds a problem's name to a method's mistake, if the method suits some other problem.
func (l *loader) blame(ctx context.Context, d method.Definition, p problem, problems []problem, err error) error {
	tried := map[loop.Shape]bool{p.shape: true}
	for _, other := range problems {
		if tried[other.shape] {
			continue
		}
		tried[other.shape] = true
		if _, otherErr := l.Resolve(ctx, d, other.shape); otherErr == nil {
			return fmt.Errorf("%w (on the problem %s)", err, p.Name)
		}
	}
	return err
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
