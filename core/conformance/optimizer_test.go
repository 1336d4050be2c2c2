package conformance

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core"
)

type suggester func(context.Context, core.History) (core.Proposal, error)

func (f suggester) Suggest(ctx context.Context, h core.History) (core.Proposal, error) {
	return f(ctx, h)
}

func drawn(h core.History, step int) core.Proposal {
	point, random := make([]float64, len(h.Columns)), h.Seed.For("point", step).Rand()
	each(point, func(float64) float64 { return random.Float64() })
	return core.Proposal{Point: point}
}

// searching returns random search, whose proposals pass through edit.
func searching(edit func(core.History, *core.Proposal) error) func() core.Optimizer {
	return func() core.Optimizer {
		return suggester(func(_ context.Context, h core.History) (core.Proposal, error) {
			p := drawn(h, len(h.Records))
			err := edit(h, &p)
			return p, err
		})
	}
}

func stoppedBy(when func(core.History) bool) func() core.Optimizer {
	return searching(func(h core.History, _ *core.Proposal) error { return failIf(when(h)) })
}

type versatile struct{ core.Optimizer }

func (versatile) Traits() core.Traits {
	return providing(core.Objectives, core.Constraints, core.Fidelity)
}

func versatileUnless(when func(core.History) bool) func() core.Optimizer {
	return func() core.Optimizer { return versatile{stoppedBy(when)()} }
}

// advising is random search that stands by the trial that pick gives. Its points depend on what pick makes of calls.
type advising struct {
	pick  func(calls *int) int
	calls int
}

func (*advising) Traits() core.Traits { return providing(core.Recommendation) }

func (a *advising) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	return drawn(h, len(h.Records)+a.calls), nil
}

func (a *advising) Recommend(context.Context, core.History) (int, error) {
	return a.pick(&a.calls), nil
}

func advisedBy(pick func(calls *int) int) func() core.Optimizer {
	return func() core.Optimizer { return &advising{pick: pick} }
}

func has(h core.History, status core.Status) bool {
	return slices.ContainsFunc(h.Records, func(r core.Record) bool { return r.Status == status })
}

func TestOptimizer(t *testing.T) {
	flaws := []flaw[core.Optimizer]{
		{name: "counting in its state", part: searching(func(h core.History, p *core.Proposal) error {
			*p = drawn(h, len(h.State))
			p.State = append(slices.Clone(h.State), 0)
			return nil
		})},
		{"declaring gradients", "opens", "provides", func() core.Optimizer {
			return struct {
				suggester
				bound
			}{}
		}},
		{"no first point", "proposes", "suggestion 1: refused", stoppedBy(func(h core.History) bool { return len(h.Records) == 0 })},
		{"NaN", "proposes", "point is NaN", searching(func(_ core.History, p *core.Proposal) error { p.Point[0] = math.NaN(); return nil })},
		{"a short point", "proposes", "has 1 values, want 3", searching(func(_ core.History, p *core.Proposal) error { p.Point = p.Point[:1]; return nil })},
		{"the run's seed alone", "moves on", "only 1 of them", searching(func(h core.History, p *core.Proposal) error { *p = drawn(h, 0); return nil })},
		{"needing a result", "trials without a result", "refused", stoppedBy(func(h core.History) bool { return len(h.Records) > 0 && !has(h, core.Complete) })},
		{"no rounds", "a short run", "refused", stoppedBy(func(h core.History) bool { return has(h, core.Complete) && has(h, core.Pending) })},
		{"counting in memory", "replays after a restart", "after a restart", func() core.Optimizer {
			calls := 0
			return searching(func(h core.History, p *core.Proposal) error { calls++; *p = drawn(h, calls); return nil })()
		}},
		{name: "every kind of task", part: versatileUnless(func(core.History) bool { return false })},
		{"needing every reference", "several objectives", "refused", versatileUnless(func(h core.History) bool {
			return h.Objectives > 1 && floats.HasNaN(h.References)
		})},
		{"needing every constraint's value", "constraints", "refused", versatileUnless(func(h core.History) bool { return floats.HasNaN(h.C) })},
		{"needing a feasible trial", "constraints", "suggestion 2: refused", versatileUnless(func(h core.History) bool { return len(h.C) > 0 && h.C[0] > 0 })},
		{"no fidelity", "fidelity", "refused", versatileUnless(func(h core.History) bool { return h.Efforts != nil })},
		{name: "recommending the first trial", part: advisedBy(func(*int) int { return 0 })},
		{"recommending no trial of the run", "recommendation", "is 99", advisedBy(func(*int) int { return 99 })},
		{"changed by recommending", "recommendation", "without recommendations", advisedBy(func(calls *int) int { *calls++; return -1 })},
		{"clearing the constraints", "leaves arguments and answers alone", "History.C", versatileUnless(func(h core.History) bool { clear(h.C); return false })},
		{"sorting the outcomes", "leaves arguments and answers alone", "History.Y", stoppedBy(func(h core.History) bool { slices.Sort(h.Y); return false })},
	}
	for name, trap := range traps {
		flaws = append(flaws, flaw[core.Optimizer]{name, name, "refused", stoppedBy(func(h core.History) bool {
			past := len(h.Records) > 0 && !h.Records[0].Proposed
			return past && trap(core.Data{Columns: h.Columns, X: h.X, Y: h.Y})
		})})
	}
	prove(t, Optimizer, flaws)
}

func TestHangEndsTheSuite(t *testing.T) {
	hangs := suggester(func(ctx context.Context, h core.History) (core.Proposal, error) {
		if len(h.Columns) == 1 {
			<-ctx.Done()
			return core.Proposal{}, ctx.Err()
		}
		return drawn(h, len(h.Records)), nil
	})
	open := func(context.Context, bool) (core.Optimizer, error) { return hangs, nil }
	results := slices.Collect(Optimizer(t.Context(), Subject[core.Optimizer]{Open: open, Timeout: time.Millisecond}))
	hang, rest := results[len(results)-2], results[len(results)-1]
	if hang.Check != "one column" || !strings.Contains(hang.Got, "no answer within 1ms") || rest.Status != Skipped {
		t.Errorf("the suite ended with %+v and %+v", hang, rest)
	}
}
