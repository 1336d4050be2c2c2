package experiments

import (
	"context"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/yamlfile"
)

func (l *loader) functionSource(entry yamlfile.Node) (source, error) {
	var keys struct {
		Common
		Function
	}
	if err := entry.Decode(&keys); err != nil {
		return source{}, err
	}
	f := &keys.Function
	plain, err := f.resolve(entry)
	if err != nil {
		return source{}, err
	}
	if f.Landscape != nil && !f.Shift && !f.Rotate && f.Embed == 0 && f.Failures == 0 && f.CostRatio == 0 {
		return source{}, entry.Key("landscape").Errorf("it has no effect without shift, rotate, embed, failures or cost_ratio")
	}
	outline, err := f.harden(plain, core.Seed(l.Seeds.From))
	if err != nil {
		return source{}, entry.Errorf("%w", err)
	}
	return source{
		Common: keys.Common, name: f.Function, outline: outline, plain: plain,
		record: problemRecord{Code: codeOf(f.Function, "experiments.loader.functionSource"), Function: f},
		open: func(_ context.Context, _ *worker, seed core.Seed) (benchmarks.Problem, func(), error) {
			p, err := f.harden(plain, seed)
			return p, func() {}, err
		},
	}, nil
}

// resolve returns the function before it is made harder. It fills in f's
// defaults, so that all ways to write one problem give one record.
func (f *Function) resolve(at yamlfile.Node) (benchmarks.Problem, error) {
	if strings.ContainsAny(f.Function, `./\`) {
		return benchmarks.Problem{}, at.Key("function").Errorf("%q is no function; a path needs one of the keys table, plugin and study", f.Function)
	}
	function, err := benchmarks.Lookup(f.Function)
	if err != nil {
		return benchmarks.Problem{}, at.Key("function").Errorf("%w", err)
	}
	p, err := function.Problem(f.variant())
	if err != nil {
		return p, at.Errorf("%w", err)
	}
	inputs := p.Space.Parameters()
	if p.Fidelity != "" {
		last := inputs[len(inputs)-1]
		inputs, f.Fidelity = inputs[:len(inputs)-1], &Fidelity{int(last.Low), int(last.High)}
	}
	f.Dim, f.Bounds, f.NumObjectives = len(inputs), boundsOf(inputs), 0
	if function.Objectives.Min < function.Objectives.Max {
		f.NumObjectives = len(p.Objectives)
	}
	if function.Instances > 0 {
		f.Instance = max(f.Instance, 1)
	}
	return p, nil
}

func (f *Function) variant() benchmarks.Variant {
	v := benchmarks.Variant{Dim: f.Dim, Instance: f.Instance, Objectives: f.NumObjectives}
	for _, pair := range f.Bounds {
		v.Bounds = append(v.Bounds, benchmarks.Interval{Low: pair[0], High: pair[1]})
	}
	if f.Fidelity != nil {
		v.Fidelity = benchmarks.Interval{Low: float64(f.Fidelity.Low), High: float64(f.Fidelity.High)}
	}
	return v
}

// boundsOf returns the range of each input, or one if they are all the same, or none if some input is a choice.
func boundsOf(inputs []space.Parameter) (bounds [][2]float64) {
	for _, input := range inputs {
		if input.Type == space.TypeChoice {
			return nil
		}
		bounds = append(bounds, [2]float64{input.Low, input.High})
	}
	if len(slices.Compact(slices.Clone(bounds))) == 1 {
		return bounds[:1]
	}
	return bounds
}

// harden applies f's wrappers to p, as drawn for a run's seed.
func (f *Function) harden(p benchmarks.Problem, seed core.Seed) (_ benchmarks.Problem, err error) {
	if f.Landscape != nil {
		seed = core.Seed(*f.Landscape)
	}
	// Problems of one dimension share a seed's starting points. If they shared
	// its shift too, a lucky start would be lucky on all of them.
	seed = seed.For(f.Function, f.Instance)
	if f.Shift {
		p, err = p.Shift(seed)
	}
	if f.Rotate && err == nil {
		p, err = p.Rotate(seed)
	}
	if f.Embed > 0 && err == nil {
		p, err = p.Embed(f.Embed, seed)
	}
	if f.Failures > 0 && err == nil {
		p, err = p.WithFailures(f.Failures, seed)
	}
	if f.CostRatio > 0 && err == nil {
		p, err = p.WithCosts(f.CostRatio, seed)
	}
	return p, err
}
