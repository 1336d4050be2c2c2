package experiments

import (
	"context"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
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
	if f.Landscape != nil && !f.Shift && !f.Rotate && f.Embed == 0 && f.Failures == 0 {
		return source{}, entry.Key("landscape").Errorf("it has no effect without shift, rotate, embed or failures")
	}
	if _, err := f.harden(plain, core.Seed(l.Seeds.From)); err != nil {
		return source{}, entry.Errorf("%w", err)
	}
	return source{
		Common: keys.Common, name: f.Function, record: problemRecord{Function: f}, outline: plain,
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
	variant := benchmarks.Variant{Dim: f.Dim, Instance: f.Instance}
	for _, pair := range f.Bounds {
		variant.Bounds = append(variant.Bounds, benchmarks.Interval{Low: pair[0], High: pair[1]})
	}
	p, err := function.Problem(variant)
	if err != nil {
		return p, at.Errorf("%w", err)
	}
	f.Dim, f.Bounds = p.Space.Dim(), nil
	for _, parameter := range p.Space.Parameters() {
		f.Bounds = append(f.Bounds, [2]float64{parameter.Low, parameter.High})
	}
	if !slices.ContainsFunc(f.Bounds, func(pair [2]float64) bool { return pair != f.Bounds[0] }) {
		f.Bounds = f.Bounds[:1]
	}
	if function.Instances > 0 {
		f.Instance = max(f.Instance, 1)
	}
	return p, nil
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
	return p, err
}
