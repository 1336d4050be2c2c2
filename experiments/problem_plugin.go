package experiments

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

func (l *loader) pluginSource(ctx context.Context, entry yamlfile.Node) (source, error) {
	var keys struct {
		Common
		Plugin   string                      `yaml:"plugin,required"`
		Function string                      `yaml:"function"`
		Options  yamlfile.Map[yamlfile.Node] `yaml:",rest"`
	}
	if err := entry.Decode(&keys); err != nil {
		return source{}, err
	}
	served, err := l.Catalog.List(ctx, resolve(l.Dir, keys.Plugin))
	if err != nil {
		return source{}, entry.Key("plugin").Errorf("%w", err)
	}
	// As for any other component, a name can also choose among those that a plugin serves.
	if keys.Function == "" && slices.ContainsFunc(served, func(e host.Entry) bool { return e.Kind == sdk.KindProblem && e.Name == keys.Name }) {
		keys.Function = keys.Name
	}
	spec, err := l.Component(ctx, sdk.KindProblem, method.Component{Node: entry, Name: keys.Function, Plugin: keys.Plugin, Options: keys.Options})
	if err != nil {
		return source{}, err
	}
	var outline benchmarks.Problem
	l.Catalog.LendPool(func(pool *host.Pool) { outline, err = declared(ctx, pool, spec) })
	if err != nil {
		return source{}, entry.Errorf("%w", err)
	}
	instance := ""
	if value, declared := spec.Values["instance"]; declared {
		instance = fmt.Sprint(value)
	}
	return source{
		Common: keys.Common, name: spec.Name, instance: instance, outline: outline,
		record:      problemRecord{Code: codeOf("", "experiments.loader.pluginSource"), Plugin: method.RecordOf(&spec)},
		whereabouts: whereabouts{spec.Path, slices.AppendSeq([]string{folderOf(spec.Path)}, maps.Values(spec.Paths()))},
		open: func(ctx context.Context, w *worker, _ core.Seed) (benchmarks.Problem, func(), error) {
			part, err := w.pool.Problem(ctx, spec)
			if err != nil {
				return benchmarks.Problem{}, nil, err
			}
			p := outline
			p.Evaluator = pluginEvaluator(part, p.Space)
			return p, part.Close, nil
		},
	}, nil
}

// declared returns the problem that a plugin declares, without its evaluator.
func declared(ctx context.Context, pool *host.Pool, spec host.Spec) (p benchmarks.Problem, err error) {
	part, err := pool.Problem(ctx, spec)
	if err != nil {
		return p, err
	}
	defer part.Close()
	declaration, err := part.Declare(ctx)
	if err != nil {
		return p, err
	}
	for _, objective := range declaration.Objectives {
		p.Objectives = append(p.Objectives, benchmarks.Objective(objective))
	}
	p.Constraints, p.Fidelity, p.Costs = declaration.Constraints, declaration.Fidelity, declaration.Costs
	if declaration.Optimum != nil {
		p.Optimum = &benchmarks.Optimum{Value: *declaration.Optimum}
	}
	p.Space, err = host.SpaceOf(declaration)
	return p, err
}

// pluginEvaluator evaluates in a plugin, and a second time if that dies.
func pluginEvaluator(part *host.Problem, s *space.Space) benchmarks.Evaluator {
	return func(ctx context.Context, setting space.Setting, seed core.Seed) (benchmarks.Result, error) {
		values := host.ValuesOf(s, setting)
		answer, err := part.Evaluate(ctx, values, seed)
		if errors.Is(err, core.ErrUnavailable) && ctx.Err() == nil {
			answer, err = part.Evaluate(ctx, values, seed)
		}
		result := benchmarks.Exact(answer.Values...)
		result.Failure, result.Cost = answer.Failure, answer.Cost
		return result, err
	}
}
