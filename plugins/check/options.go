package check

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Configure gives each component those of the options that it has. An option
// that none has is an [*sdk.OptionError].
func Configure(ctx context.Context, catalog *host.Catalog, entries []host.Entry, options map[string]string) ([]host.Spec, error) {
	var specs []host.Spec
	for _, entry := range entries {
		own := maps.Clone(options)
		maps.DeleteFunc(own, func(name, _ string) bool {
			has := func(e host.Entry) bool {
				return slices.ContainsFunc(e.Options, func(o sdk.Option) bool { return o.Name == name })
			}
			return !has(entry) && slices.ContainsFunc(entries, has)
		})
		spec, err := catalog.Configure(ctx, entry, own)
		if err != nil {
			return nil, err
		}
		specs = append(specs, spec)
	}
	if len(specs) == 0 {
		return nil, errors.New("the plugin serves nothing")
	}
	return specs, nil
}
