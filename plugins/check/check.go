package check

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/conformance"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// InProcess checks a component in this process, with options as a user types them.
func InProcess(ctx context.Context, component sdk.Component, options map[string]string) iter.Seq[conformance.Result] {
	return suite(ctx, component.Kind(), conformance.Subject[any]{
		InProcess: true,
		Open:      func(context.Context, bool) (any, error) { return sdk.New[any](component, options) },
	})
}

// suite runs the checks of a kind on parts that fill its role.
func suite(ctx context.Context, kind sdk.Kind, subject conformance.Subject[any]) iter.Seq[conformance.Result] {
	switch kind {
	case sdk.KindSurrogate:
		return conformance.Surrogate(ctx, convert(subject, as[core.Surrogate]))
	case sdk.KindAcquisition:
		return conformance.Acquisition(ctx, convert(subject, as[core.Acquisition]))
	case sdk.KindOptimizer:
		return conformance.Optimizer(ctx, convert(subject, as[core.Optimizer]))
	case sdk.KindProblem:
		return conformance.Problem(ctx, convert(subject, taskOf))
	}
	return func(yield func(conformance.Result) bool) {
		yield(conformance.Result{
			Check: "opens", Status: conformance.Failed, Got: fmt.Sprintf("the kind %q", kind),
			Expected: "a surrogate, an acquisition, an optimizer or a problem", Fix: "correct the kind in the plugin's description",
		})
	}
}

func convert[T any](s conformance.Subject[any], to func(context.Context, any) (T, error)) conformance.Subject[T] {
	open := func(ctx context.Context, fresh bool) (none T, err error) {
		part, err := s.Open(ctx, fresh)
		if err != nil {
			return none, err
		}
		return to(ctx, part)
	}
	return conformance.Subject[T]{Open: open, Timeout: s.Timeout, InProcess: s.InProcess}
}

func as[T any](_ context.Context, part any) (T, error) {
	typed, ok := part.(T)
	if !ok {
		return typed, fmt.Errorf("a %T does not fill the role of its kind", part)
	}
	return typed, nil
}

// Plugin checks a component in processes of its plugin, and then how those
// behaved. A call that takes longer than timeout counts as a hang.
func Plugin(ctx context.Context, catalog *host.Catalog, spec host.Spec, timeout time.Duration) iter.Seq[conformance.Result] {
	return func(yield func(conformance.Result) bool) {
		p := &processes{catalog: catalog, spec: spec}
		defer p.close()
		for result := range suite(ctx, spec.Kind, conformance.Subject[any]{Open: p.open, Timeout: timeout}) {
			if !yield(result) {
				return
			}
		}
		if ctx.Err() == nil && yield(p.checkExit(min(cmp.Or(timeout, exitGrace), exitGrace))) {
			yield(p.checkOutput())
		}
	}
}
