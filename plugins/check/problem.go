package check

import (
	"context"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/conformance"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// problem presents an evaluator to the suite, which knows only objectives.
// Constraints and the cost count as further ones, and so must be finite and repeat.
type problem struct {
	sdk.Evaluator
	sdk.Declaration
	space *space.Space
}

func taskOf(ctx context.Context, part any) (t conformance.Task, err error) {
	p := problem{Evaluator: part.(sdk.Evaluator)}
	if p.Declaration, err = p.Declare(ctx); err != nil {
		return t, err
	}
	if err := p.Check(); err != nil {
		return t, err
	}
	if p.space, err = host.SpaceOf(p.Declaration); err != nil {
		return t, err
	}
	t = conformance.Task{Objectives: p.outcomes(), Optimum: p.Optimum, Evaluate: p.evaluate}
	t.Space, err = p.withFewFidelities()
	return t, err
}

func (p problem) outcomes() (outcomes []loop.Objective) {
	for _, objective := range p.Objectives {
		outcomes = append(outcomes, loop.Objective(objective))
	}
	for _, name := range p.Constraints {
		outcomes = append(outcomes, loop.Objective{Name: name})
	}
	if p.Costs {
		outcomes = append(outcomes, loop.Objective{Name: "cost"})
	}
	if p.knowsHypervolume() {
		outcomes = slices.Insert(outcomes, 0, loop.Objective{Name: "hypervolume", Maximize: true})
	}
	return outcomes
}

func (p problem) knowsHypervolume() bool { return p.Optimum != nil && len(p.Objectives) > 1 }

// withFewFidelities keeps the lowest, the middle and the highest, so that random settings often have the one that counts.
func (p problem) withFewFidelities() (*space.Space, error) {
	if p.Fidelity == "" {
		return p.space, nil
	}
	j, parameters, point := p.space.Index(p.Fidelity), slices.Clone(p.space.Parameters()), make([]float64, p.space.Dim())
	var efforts []string
	for _, u := range []float64{0, 0.5, 1} {
		point[j] = u
		efforts = append(efforts, p.space.Format(j, p.space.Decode(point)[j]))
	}
	parameters[j] = space.Parameter{Name: p.Fidelity, Type: space.TypeOrdinal, Values: slices.Compact(efforts)}
	return space.New(parameters...)
}

func (p problem) evaluate(ctx context.Context, setting space.Setting, seed core.Seed) ([]float64, string, error) {
	result, err := p.Evaluate(ctx, host.ValuesOf(p.space, setting), seed)
	if err == nil {
		err = p.CheckResult(result)
	}
	if err != nil || result.Failure != "" {
		return nil, result.Failure, err
	}
	values := slices.Clone(result.Values)
	// The suite holds the first value to the optimum, which binds only a result that counts.
	maximize := p.Objectives[0].Maximize
	if p.knowsHypervolume() {
		values, maximize = slices.Insert(values, 0, p.volume(values)), true
	}
	if p.Optimum != nil && !p.counts(setting, result.Values) {
		if maximize {
			values[0] = min(values[0], *p.Optimum)
		} else {
			values[0] = max(values[0], *p.Optimum)
		}
	}
	if p.Costs {
		values = append(values, result.Cost)
	}
	return values, "", nil
}

// volume returns the hypervolume of one result.
func (p problem) volume(values []float64) float64 {
	volume := 1.0
	for k, objective := range p.Objectives {
		lead := *objective.Reference - values[k]
		if objective.Maximize {
			lead = -lead
		}
		volume *= max(lead, 0)
	}
	return volume
}

// counts reports whether a result is feasible and at the highest fidelity.
func (p problem) counts(setting space.Setting, values []float64) bool {
	if j := p.space.Index(p.Fidelity); j >= 0 && setting[j] < p.Parameters[j].High {
		return false
	}
	return !slices.ContainsFunc(values[len(p.Objectives):], func(c float64) bool { return c > 0 })
}
