package experiments

import (
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

// problem is an entry of the file's problems, ready to be opened.
type problem struct {
	results.Problem
	shape loop.Shape
	open  opener
	// builtin reports that it runs no plugin or command.
	builtin bool
	whereabouts
	// noise is nil, or holds standard deviations.
	noise []float64
	// prior, unless it is nil, replaces the priors that the problem comes with.
	prior  *Prior
	priors []loop.Prior
}

// whereabouts says where a plugin or a command lies.
type whereabouts struct {
	// file is the study or the plugin, whose edits show in the problem's record.
	file string
	// reads lists the files and folders in which it may read more.
	reads []string
}

// folderOf returns a path if it is a folder, and otherwise the folder that holds it.
func folderOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return path
	}
	return filepath.Dir(path)
}

// size returns the problem's horizon in whole units.
func (p problem) size() int { return int(math.Ceil(p.Horizon())) }

// opener returns a problem for one run of a worker, and a function to call after it.
type opener func(ctx context.Context, w *worker, seed core.Seed) (p benchmarks.Problem, done func(), err error)

// source is what one kind of problem makes of its entry.
type source struct {
	Common
	// name is the default one. If several problems have it, their instances tell them apart.
	name, instance string
	record         problemRecord
	// outline is the problem as some run would meet it, and plain the same before
	// anything is drawn for a run. They have an evaluator only if that is cheap to call.
	outline, plain benchmarks.Problem
	priors         []loop.Prior
	open           opener
	whereabouts
}

// problemRecord is all that decides a problem's values, apart from the code that all runs share.
type problemRecord struct {
	// Code is the digest of what bolab runs for this problem.
	Code string `json:"code"`
	*Function
	// Table is the digest of a table's data.
	Table      string                  `json:"table,omitempty"`
	Plugin     *method.ComponentRecord `json:"plugin,omitempty"`
	Study      *studyRecord            `json:"study,omitempty"`
	Objectives []results.Objective     `json:"objectives"`
	Noise      []float64               `json:"noise,omitempty"`
	Prior      *Prior                  `json:"prior,omitempty"`
}

func (l *loader) problems(ctx context.Context, entries []yamlfile.Node) (all []problem) {
	var sources []source
	uses := map[string]int{}
	for _, entry := range entries {
		if s, err := l.source(ctx, entry); l.note(err) {
			sources = append(sources, s)
			uses[cmp.Or(s.Name, s.name)]++
		}
	}
	for _, s := range sources {
		if name := cmp.Or(s.Name, s.name); uses[name] > 1 && name == s.name && s.instance != "" {
			s.Name = name + "_" + s.instance
		}
		p, err := l.problem(ctx, s)
		switch {
		case !l.note(err):
		case slices.ContainsFunc(all, func(other problem) bool { return other.Name == p.Name }):
			l.note(s.Errorf("two problems are named %q; give this one another name with the key name", p.Name))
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
	p = problem{Problem: describe(s.outline), shape: taskOf(s.outline).Shape(), open: s.open, prior: s.Prior, priors: s.priors, whereabouts: s.whereabouts}
	p.builtin = s.record.Plugin == nil && s.record.Study == nil
	p.Name, p.Budget, p.Cost = cmp.Or(s.Name, s.name), s.Budget, s.Cost
	if p.Budget == 0 && p.Cost == 0 {
		p.Budget, p.Cost = l.Budget, l.Cost
	}
	if n := len(p.Objectives); n > benchmarks.MaxObjectives {
		return p, s.Errorf("%d objectives are more than the limit of %d", n, benchmarks.MaxObjectives)
	}
	if err := cmp.Or(l.checkBudget(p), checkName(s.Key("name"), p.Name), s.Prior.check(ctx, s.outline)); err != nil {
		return p, err
	}
	if p.noise, err = s.Noise.deviations(ctx, s); err != nil {
		return p, err
	}
	s.record.Objectives, s.record.Noise, s.record.Prior = p.Objectives, p.noise, s.Prior
	p.Record, err = recordOf(s.Node, s.record)
	return p, err
}

func (l *loader) checkBudget(p problem) error {
	switch {
	case p.Budget == 0 && p.Cost == 0:
		return l.Key("budget").Errorf("the key \"budget\" is missing, and not every problem has its own; give it, or a budget in cost as \"cost\"")
	case p.Budget == 0:
	case l.Initial > p.Budget:
		return l.Key("initial").Errorf("%d starting points are more than the budget of %d", l.Initial, p.Budget)
	case l.Batch > p.Budget:
		return l.Key("batch").Errorf("a batch of %d is more than the budget of %d", l.Batch, p.Budget)
	}
	return nil
}

// describe returns what results keep of a problem, but for its name, record and budget.
func describe(p benchmarks.Problem) results.Problem {
	described := results.Problem{Dim: p.Space.Dim(), Constraints: p.Constraints}
	for _, o := range p.Objectives {
		described.Objectives = append(described.Objectives, results.Objective{Name: o.Name, Maximize: o.Maximize, Reference: o.Reference})
	}
	if p.Fidelity != "" {
		f := p.Space.Parameters()[p.Space.Index(p.Fidelity)]
		described.Dim, described.Fidelity = described.Dim-1, results.Fidelity{Name: f.Name, Low: f.Low, High: f.High}
	}
	if p.Optimum != nil {
		described.Optimum = &p.Optimum.Value
	}
	return described
}

// taskOf returns what a method is told of a problem.
func taskOf(p benchmarks.Problem) loop.Task {
	task := loop.Task{Space: p.Space, Constraints: p.Constraints, Fidelity: p.Fidelity, Costs: p.Costs, Noisy: p.Noisy, Verbatim: true}
	for _, o := range p.Objectives {
		task.Objectives = append(task.Objectives, loop.Objective(o))
	}
	return task
}

// deviations returns the noise's standard deviations on a problem, or nil if there is none.
func (n Noise) deviations(ctx context.Context, s source) ([]float64, error) {
	switch {
	case n.Has("sd") && n.Has("iqr"):
		return nil, n.Errorf("give either sd or iqr")
	case n.Share > 0:
		return n.ofRanges(ctx, s.plain)
	case !slices.ContainsFunc(n.Deviations, func(d float64) bool { return d > 0 }):
		return nil, nil
	}
	if _, err := s.outline.WithNoise(n.Deviations...); err != nil {
		return nil, n.Errorf("%w", err)
	}
	return n.Deviations, nil
}

func (n Noise) ofRanges(ctx context.Context, p benchmarks.Problem) ([]float64, error) {
	if p.Evaluator == nil {
		return nil, n.Errorf("iqr takes thousands of evaluations, so it is for functions and tables; give a standard deviation")
	}
	ranges, err := p.InterquartileRanges(ctx)
	if err != nil {
		return nil, n.Errorf("%w", err)
	}
	if slices.Contains(ranges, 0) {
		return nil, n.Errorf("the interquartile range is 0, so there would be no noise; give a standard deviation")
	}
	floats.Scale(n.Share, ranges)
	return ranges, nil
}
