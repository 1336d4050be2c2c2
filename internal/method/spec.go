package method

import (
	"context"

	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/search"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Spec is a method whose components have been found and whose options have been checked.
type Spec struct {
	// A baseline has no component, a whole method only an Optimizer, and any other the first two.
	Surrogate, Acquisition, Optimizer *host.Spec

	Options
}

// Options holds all of a method but its components.
type Options struct {
	Design       Design   `json:"design,omitzero"`
	Search       Search   `json:"search,omitzero"`
	Batch        string   `json:"batch,omitempty"`
	TrustRegion  bool     `json:"trust_region,omitempty"`
	Escape       bool     `json:"escape,omitempty"`
	CostAware    bool     `json:"cost_aware,omitempty"`
	IgnorePriors bool     `json:"ignore_priors,omitempty"`
	Schedule     Schedule `json:"schedule,omitzero"`
}

// method returns a method with these options and no parts.
func (o Options) method() loop.Method {
	return loop.Method{
		Design: design.Kind(o.Design.Name), Initial: o.Design.Points, Search: search.Options(o.Search),
		Batch: loop.Batch(o.Batch), TrustRegion: o.TrustRegion, Escape: o.Escape, CostAware: o.CostAware, IgnorePriors: o.IgnorePriors,
		Schedule: loop.Schedule{Kind: loop.ScheduleKind(o.Schedule.Name), Eta: o.Schedule.Eta},
	}
}

// Record is all that decides a method's answers, apart from bolab's own
// digest. Its JSON is the same on every machine.
type Record struct {
	Surrogate   *ComponentRecord `json:"surrogate,omitempty"`
	Acquisition *ComponentRecord `json:"acquisition,omitempty"`
	Optimizer   *ComponentRecord `json:"optimizer,omitempty"`
	Options
}

// ComponentRecord identifies a component and its options.
type ComponentRecord struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Digest is that of the plugin's content, and is empty for a built-in.
	Digest  string      `json:"digest,omitempty"`
	Options sdk.Options `json:"options,omitempty"`
}

// RecordOf returns the record of a component, or nil for nil.
func RecordOf(c *host.Spec) *ComponentRecord {
	if c == nil {
		return nil
	}
	return &ComponentRecord{Name: c.Name, Version: c.Version, Digest: c.Digest, Options: c.Values}
}

// Record returns what identifies the method.
func (s Spec) Record() Record {
	return Record{
		Surrogate: RecordOf(s.Surrogate), Acquisition: RecordOf(s.Acquisition), Optimizer: RecordOf(s.Optimizer),
		Options: s.Options,
	}
}

// Start starts the method's plugins side by side, and does not wait for them.
func (s Spec) Start(pool *host.Pool) {
	for _, c := range []*host.Spec{s.Surrogate, s.Acquisition, s.Optimizer} {
		if c != nil {
			pool.Start(*c)
		}
	}
}

// Running is a method whose parts are open in their plugins, for one run.
type Running struct {
	loop.Method
}

// Open opens the method's parts in a pool.
func (s Spec) Open(ctx context.Context, pool *host.Pool) (Running, error) {
	s.Start(pool)
	r := Running{s.method()}
	switch {
	case s.Optimizer != nil:
		optimizer, err := pool.Optimizer(ctx, *s.Optimizer)
		if err != nil {
			return Running{}, err
		}
		r.Optimizer = optimizer
	case s.Surrogate != nil:
		surrogate, err := pool.Surrogate(ctx, *s.Surrogate)
		if err != nil {
			return Running{}, err
		}
		acquisition, err := pool.Acquisition(ctx, *s.Acquisition)
		if err != nil {
			surrogate.Close()
			return Running{}, err
		}
		r.Surrogate, r.Acquisition = surrogate, acquisition
	}
	return r, nil
}

// Close frees the parts. Their processes live on in the pool.
func (r Running) Close() {
	for _, part := range []any{r.Surrogate, r.Acquisition, r.Optimizer} {
		if open, ok := part.(interface{ Close() }); ok {
			open.Close()
		}
	}
}
