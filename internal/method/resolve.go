package method

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Resolver checks definitions against the components that exist.
type Resolver struct {
	Catalog *host.Catalog
	// Dir is the folder to which plugins' paths are relative.
	Dir string
}

// Resolve returns the method that d defines, for a task of the given
// shape. Its errors are [*yamlfile.Error], at the line of the mistake.
func (r Resolver) Resolve(ctx context.Context, d Definition, shape loop.Shape) (Spec, error) {
	spec := Spec{Options: Options{
		Design: d.Design, Search: d.Search, Batch: d.Batch, TrustRegion: d.TrustRegion,
		CostAware: d.CostAware, IgnorePriors: d.Priors != nil && !*d.Priors, Schedule: d.Schedule,
	}}
	if d.Optimizer != nil {
		err := r.resolveOptimizer(ctx, d, &spec)
		if err == nil && spec.Optimizer != nil {
			if err = spec.method().CheckOptimizer(spec.Optimizer.Traits, shape); err != nil {
				err = d.Errorf("%s cannot run: %w", spec.Optimizer.Name, err)
			}
		}
		return spec, err
	}
	spec.Escape = *cmp.Or(d.Escape, new(!d.Acquisition.isNamed()))
	defaultSurrogate, defaultAcquisition, err := defaults(shape.Objectives)
	if err != nil {
		return spec, err
	}
	surrogate, surrogateErr := r.component(ctx, sdk.KindSurrogate, d.Surrogate, defaultSurrogate)
	if !surrogate.Traits.Has(core.Covariance) && shape.Objectives <= 1 {
		defaultAcquisition = preset{name: "logei"}
	}
	acquisition, acquisitionErr := r.component(ctx, sdk.KindAcquisition, d.Acquisition, defaultAcquisition)
	if err := errors.Join(surrogateErr, acquisitionErr); err != nil {
		return spec, err
	}
	spec.Surrogate, spec.Acquisition = &surrogate, &acquisition
	if err := spec.method().CheckModel(surrogate.Traits, acquisition.Traits, shape); err != nil {
		remedy := ""
		if shape.Objectives > 1 && !acquisition.Traits.Has(core.Objectives) {
			remedy = "; use ehvi or parego"
		} else if spec.CostAware && !shape.Costs {
			remedy = "; for costs, a study lists cost under outcomes, and a test function takes cost_ratio"
		}
		return spec, d.Errorf("%s with %s cannot run: %w%s", surrogate.Name, acquisition.Name, err, remedy)
	}
	return spec, nil
}

func (r Resolver) resolveOptimizer(ctx context.Context, d Definition, spec *Spec) error {
	for _, key := range []string{"surrogate", "acquisition", "search", "batch", "trust_region", "escape", "cost_aware"} {
		if d.Has(key) {
			return d.Key(key).Errorf("an optimizer is a whole method, and takes no %s", key)
		}
	}
	c := d.Optimizer
	var names []string
	for _, b := range Baselines {
		names = append(names, string(b.Design))
	}
	if name := strings.ToLower(c.Name); c.Plugin == "" && slices.Contains(names, name) {
		if len(c.Options) > 0 {
			return c.Options[0].Errorf("%s has no options", name)
		}
		if d.Has("design") {
			return d.Key("design").Errorf("%s is a design already", name)
		}
		spec.Design.Name = name
		return nil
	}
	if c.Plugin == "" && c.Name != "" {
		// The catalog's own message would leave out the baselines.
		entries, err := r.Catalog.List(ctx, "")
		for _, entry := range entries {
			if entry.Kind == sdk.KindOptimizer {
				names = append(names, entry.Name)
			}
		}
		if err == nil && !slices.Contains(names, spelling.Listed(c.Name, names)) && !strings.ContainsAny(c.Name, `./\`) {
			if i := slices.IndexFunc(entries, func(e host.Entry) bool { return strings.EqualFold(e.Name, c.Name) }); i >= 0 && entries[i].Kind != sdk.KindProblem {
				return c.Errorf("%s is no whole method; write {%s: %[1]s}", entries[i].Name, entries[i].Kind)
			}
			if strings.EqualFold(c.Name, "default") {
				return c.Errorf("the default method is written {}")
			}
			return c.Errorf("unknown optimizer %q%s", c.Name, spelling.Hint(c.Name, names))
		}
	}
	optimizer, err := r.Component(ctx, sdk.KindOptimizer, *c)
	spec.Optimizer = &optimizer
	return err
}

// Component finds the component that c names, and checks its options.
func (r Resolver) Component(ctx context.Context, kind sdk.Kind, c Component) (host.Spec, error) {
	if !c.isNamed() {
		return host.Spec{}, c.Errorf("the %s needs a name or a plugin", kind)
	}
	return r.component(ctx, kind, &c, preset{})
}

// component resolves c, or else the preset with c's options on top of its own.
func (r Resolver) component(ctx context.Context, kind sdk.Kind, c *Component, otherwise preset) (host.Spec, error) {
	c = cmp.Or(c, &Component{})
	ref, options := host.Ref{Kind: kind, Name: c.Name, Plugin: c.Plugin}, map[string]string{}
	if !c.isNamed() {
		ref.Name = otherwise.name
		maps.Copy(options, otherwise.options)
	}
	if ref.Plugin != "" && !filepath.IsAbs(ref.Plugin) {
		ref.Plugin = filepath.Join(r.Dir, ref.Plugin)
	}
	entry, err := r.Catalog.Resolve(ctx, ref)
	if err != nil {
		return host.Spec{}, c.Errorf("%w", err)
	}
	entry.Dir = r.Dir
	var declared []string
	for _, option := range entry.Options {
		declared = append(declared, option.Name)
	}
	typed := map[string]bool{}
	for _, option := range c.Options {
		var text string
		if err := option.Value.Decode(&text); err != nil {
			return host.Spec{}, err
		}
		name := spelling.Listed(option.Name, declared)
		if typed[name] {
			return host.Spec{}, option.Errorf("the option %s is given twice", name)
		}
		options[name], typed[name] = text, true
	}
	spec, err := r.Catalog.Configure(ctx, entry, options)
	if mistake, ok := errors.AsType[*sdk.OptionError](err); ok {
		return spec, c.Key(mistake.Option).Errorf("%w", err)
	}
	if err != nil {
		return spec, c.Errorf("%w", err)
	}
	return spec, nil
}
