package experiments

import (
	"cmp"
	"context"
	"slices"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// problem is an entry of the file's problems, ready to be opened.
type problem struct {
	results.Problem
	open  opener
	noise float64
}

// opener returns a problem for one run of a worker, and a function to call after it.
type opener func(ctx context.Context, w *worker, seed core.Seed) (p benchmarks.Problem, done func(), err error)

// source is what one kind of problem makes of its entry.
type source struct {
	Common
	// name is the default one.
	name   string
	record problemRecord
	// outline is the problem before anything is drawn for a run. It has an
	// evaluator only if that is cheap to call.
	outline benchmarks.Problem
	open    opener
}

// problemRecord is all that decides a problem's values, apart from bolab's own digest.
type problemRecord struct {
	*Function
	// Table is the digest of a table's data.
	Table      string                  `json:"table,omitempty"`
	Plugin     *method.ComponentRecord `json:"plugin,omitempty"`
	Study      *studyRecord            `json:"study,omitempty"`
	Objectives []results.Objective     `json:"objectives"`
	Noise      float64                 `json:"noise,omitempty"`
}

func (l *loader) problems(ctx context.Context, entries []yamlfile.Node) (all []problem) {
	for _, entry := range entries {
		s, err := l.source(ctx, entry)
		if !l.note(err) {
			continue
		}
		p, err := l.problem(ctx, s)
		switch {
		case !l.note(err):
		case slices.ContainsFunc(all, func(other problem) bool { return other.Name == p.Name }):
			l.note(entry.Errorf("two problems are named %q; give this one another name with the key name", p.Name))
		default:
			all = append(all, p)
		}
	}
	return all
}

// source reads an entry by the rules of its kind.
func (l *loader) source(ctx context.Context, entry yamlfile.Node) (source, error) {
	switch {
	case entry.Has("plugin"):
		return l.pluginSource(ctx, entry)
	case entry.Has("table"):
		return l.tableSource(entry)
	case entry.Has("study"):
		return l.studySource(entry)
	case !entry.Has("function"):
		// This is a function's name alone, or else the key that says the kind is misspelt or missing.
		var keys problemKeys
		if err := entry.Decode(&keys); err != nil {
			return source{}, err
		}
		if keys.Function.Function == "" {
			return source{}, entry.Errorf("a problem needs one of the keys function, table, plugin and study")
		}
	}
	return l.functionSource(entry)
}

// problem applies the keys that all kinds share.
func (l *loader) problem(ctx context.Context, s source) (p problem, err error) {
	p = problem{open: s.open, Problem: results.Problem{
		Name: cmp.Or(s.Name, s.name), Budget: cmp.Or(s.Budget, l.Budget), Dim: s.outline.Space.Dim(),
	}}
	switch objectives := len(s.outline.Objectives); {
	case objectives != 1:
		return p, s.Key("objectives").Errorf("methods can be compared on one objective, but %s has %d", p.Name, objectives)
	case p.Budget == 0:
		return p, l.Key("budget").Errorf("the key \"budget\" is missing, and not every problem has its own")
	case l.Initial > p.Budget:
		return p, l.Key("initial").Errorf("%d starting points are more than the budget of %d", l.Initial, p.Budget)
	case l.Batch > p.Budget:
		return p, l.Key("batch").Errorf("a batch of %d is more than the budget of %d", l.Batch, p.Budget)
	}
	if err := checkName(s.Key("name"), p.Name); err != nil {
		return p, err
	}
	if p.noise, err = s.Noise.deviation(ctx, s.outline); err != nil {
		return p, err
	}
	if s.record.Function != nil {
		p.Dim = max(p.Dim, s.record.Embed)
	}
	if s.outline.Optimum != nil {
		p.Optimum = &s.outline.Optimum.Value
	}
	p.Objectives = []results.Objective{{Name: s.outline.Objectives[0].Name, Maximize: s.outline.Objectives[0].Maximize}}
	s.record.Objectives, s.record.Noise = p.Objectives, p.noise
	p.Record, err = recordOf(s.Node, s.record)
	return p, err
}

// deviation returns the noise's standard deviation on a problem.
func (n Noise) deviation(ctx context.Context, p benchmarks.Problem) (float64, error) {
	switch {
	case n.Has("sd") && n.Has("iqr"):
		return 0, n.Errorf("give either sd or iqr")
	case n.Share == 0:
		return n.Deviation, nil
	case p.Evaluator == nil:
		return 0, n.Errorf("iqr takes thousands of evaluations, so it is for functions and tables; give a standard deviation")
	}
	ranges, err := p.InterquartileRanges(ctx)
	if err != nil {
		return 0, n.Errorf("%w", err)
	}
	if ranges[0] == 0 {
		return 0, n.Errorf("the interquartile range is 0, so there would be no noise; give a standard deviation")
	}
	return n.Share * ranges[0], nil
}
