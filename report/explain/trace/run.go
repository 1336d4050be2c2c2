package trace

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
)

// Options says which run to make.
type Options struct {
	Function string
	Variant  benchmarks.Variant
	// Noise is the standard deviation of what is added to each observation.
	Noise float64
	// Surrogate and Acquisition are as in a method. A plugin's path is relative to the working folder.
	Surrogate, Acquisition method.Component
	Seed                   int
	// Initial counts the starting points, and Steps the evaluations after them. Where one is 0, it suits the dimension.
	Initial, Steps int
}

// Plan is a run whose problem and parts have been found and checked.
type Plan struct {
	outline Trace
	problem benchmarks.Problem
	task    loop.Task
	method  method.Spec
	panel   []panellist
	catalog *host.Catalog
}

// New checks the options, and finds their components in catalog.
func New(ctx context.Context, o Options, catalog *host.Catalog) (*Plan, error) {
	problem, t, err := openProblem(o)
	if err != nil {
		return nil, err
	}
	dim := len(t.Inputs)
	initial := cmp.Or(o.Initial, 2*dim+1)
	p := &Plan{problem: problem, catalog: catalog, task: loop.Task{
		Space: problem.Space, Constraints: problem.Constraints, Noisy: problem.Noisy,
		Seed: core.Seed(o.Seed), Initial: initial, Budget: initial + cmp.Or(o.Steps, 5+5*dim),
	}}
	resolver := method.Resolver{Catalog: catalog}
	if p.method, err = resolver.Resolve(ctx, method.Definition{Surrogate: &o.Surrogate, Acquisition: &o.Acquisition}, p.task.Shape()); err != nil {
		return nil, err
	}
	t.Surrogate, t.Acquisition = label(*p.method.Surrogate, o.Surrogate), label(*p.method.Acquisition, o.Acquisition)
	p.panel, err = t.convene(ctx, resolver, *p.method.Acquisition)
	p.outline = *t
	return p, err
}

// label returns a component's name with the options that it was given, as in ucb (beta=9).
func label(spec host.Spec, c method.Component) string {
	var details []string
	if c.Name == "" && c.Plugin == "" {
		details = []string{"default recipe"}
	}
	for _, option := range c.Options {
		var text string
		_ = option.Value.Decode(&text) // it was decoded when the component was resolved
		details = append(details, option.Name+"="+text)
	}
	if details == nil {
		return spec.Name
	}
	return spec.Name + " (" + strings.Join(details, ", ") + ")"
}

// Run makes the run.
func (p *Plan) Run(ctx context.Context) (*Trace, error) {
	pool := p.catalog.NewPool()
	defer pool.Close() // which ends the parts too
	running, err := p.method.Open(ctx, pool)
	if err != nil {
		return nil, err
	}
	others := make([]core.Acquisition, len(p.panel)-1)
	for i, panellist := range p.panel[1:] {
		if others[i], err = pool.Acquisition(ctx, panellist.spec); err != nil {
			return nil, err
		}
	}
	l, err := loop.New(p.task, running.Method)
	if err != nil {
		return nil, err
	}
	t := p.outline
	for _, at := range t.Grid {
		result, err := evaluate(ctx, p.problem, at, 0)
		if err != nil {
			return nil, err
		}
		t.Truth = append(t.Truth, resultOf(at, result.Value))
	}
	for i := range p.task.Budget {
		step, err := p.step(ctx, l, others)
		switch {
		case err != nil:
			return nil, fmt.Errorf("at evaluation %d: %w", i+1, err)
		case i < p.task.Initial:
			t.Start = append(t.Start, step.Result)
		default:
			t.Steps = append(t.Steps, step)
		}
	}
	return &t, nil
}

func (p *Plan) step(ctx context.Context, l *loop.Loop, others []core.Acquisition) (Step, error) {
	next, account, err := l.AskWhy(ctx, p.outline.Grid, others...)
	if err != nil {
		return Step{}, err
	}
	result, err := evaluate(ctx, p.problem, next.Setting, p.task.Seed.For("evaluation", next.Index))
	if err != nil {
		return Step{}, err
	}
	step := Step{Model: modelOf(account, p.panel), Result: resultOf(next.Setting, result.Observed), Note: next.Note}
	return step, l.Tell(next.Index, result.Observed...)
}
