package conformance

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
)

// flaw is a part that is wrong in one way, or honest if it has no check.
type flaw[T any] struct {
	name string
	// check must be the first to fail, and say something with got in it.
	check, got string
	part       func() T
}

// prove runs a suite on each flaw, and demands that every check but the timing is the first to catch one.
func prove[T any](t *testing.T, suite func(context.Context, Subject[T]) iter.Seq[Result], flaws []flaw[T]) {
	proven := map[string]bool{"speed": true}
	for _, f := range flaws {
		proven[f.check] = true
	}
	for _, f := range flaws {
		t.Run(f.name, func(t *testing.T) {
			open := func(context.Context, bool) (T, error) { return f.part(), nil }
			for r := range suite(t.Context(), Subject[T]{Open: open, InProcess: true, Timeout: time.Minute}) {
				if !proven[r.Check] {
					t.Errorf("no flaw proves the check %q", r.Check)
				}
				if r.Status != Failed {
					continue
				}
				if r.Check != f.check || !strings.Contains(r.Got, f.got) || r.Expected == "" || r.Fix == "" {
					t.Errorf("the first failure is %+v, want %q with %q", r, f.check, f.got)
				}
				return
			}
			if f.check != "" {
				t.Errorf("no failure, want one of %q", f.check)
			}
		})
	}
}

// traps tells each oddity from ordinary data.
var traps = map[string]func(core.Data) bool{
	"one point":        func(d core.Data) bool { return len(d.Y) == 1 },
	"one column":       func(d core.Data) bool { return len(d.Columns) == 1 },
	"duplicate points": func(d core.Data) bool { return len(d.Y) > 1 && fmt.Sprint(d.X.Row(0)) == fmt.Sprint(d.X.Row(1)) },
	"inactive values":  func(d core.Data) bool { return slices.ContainsFunc(d.X.Inactive, func(v bool) bool { return v }) },
	"choices":          func(d core.Data) bool { return slices.ContainsFunc(d.Columns, isChoice) },
	"only choices": func(d core.Data) bool {
		return !slices.ContainsFunc(d.Columns, func(c core.Column) bool { return !isChoice(c) })
	},
	"constant outcomes": func(d core.Data) bool {
		return len(d.Y) > 1 && !slices.ContainsFunc(d.Y, func(y float64) bool { return y != d.Y[0] })
	},
	"points 1e-12 apart": func(d core.Data) bool {
		return len(d.Y) > 1 && d.X.Row(1)[0] > d.X.Row(0)[0] && d.X.Row(1)[0] < d.X.Row(0)[0]+1e-11
	},
	"points outside [0, 1]": func(d core.Data) bool { return slices.ContainsFunc(d.X.Data, func(v float64) bool { return v < 0 }) },
	"a huge outlier": func(d core.Data) bool {
		return len(d.Y) > 4 && d.Y[4] > 1e8*max(d.Y[0], -d.Y[0], d.Y[2], -d.Y[2])
	},
}

func isChoice(c core.Column) bool { return c.Kind == core.Choice }

func providing(capabilities ...core.Capability) core.Traits {
	return core.Traits{Provides: capabilities}
}

func each(values []float64, f func(float64) float64) {
	for i, v := range values {
		values[i] = f(v)
	}
}

func times(factor float64) func(float64) float64 {
	return func(v float64) float64 { return factor * v }
}

func single(v float64) float64 { return float64(float32(v)) }
