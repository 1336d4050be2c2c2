package optimizer

import (
	"context"
	"reflect"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
)

// shadowed compares each of an optimizer's proposals with that of a new one.
type shadowed struct {
	t     *testing.T
	used  core.Optimizer
	fresh func() core.Optimizer
}

func (s shadowed) Suggest(ctx context.Context, h core.History) (core.Proposal, error) {
	got, want := must(s.used.Suggest(ctx, h)), must(s.fresh().Suggest(ctx, h))
	if !reflect.DeepEqual(got, want) {
		s.t.Fatalf("after %d trials, %T proposes %v, but a new one %v", len(h.Records), s.used, got.Point, want.Point)
	}
	return got, nil
}

// One optimizer serves several runs, whose trials are amended, moved, withdrawn and restored.
func TestCachesChangeNoProposal(t *testing.T) {
	spaces := []*space.Space{
		must(space.New(space.Int("a", 1, 9), when("a > 3", space.Int("b", 1, 12)))),
		must(space.New(space.Int("a", 1, 8), space.Int("b", 1, 8))),
	}
	for _, fresh := range []func() core.Optimizer{func() core.Optimizer { return NewTPE() }, func() core.Optimizer { return new(Grid) }} {
		optimizer := shadowed{t, fresh(), fresh}
		for seed := range core.Seed(6) {
			within, rng := spaces[seed/2%2], seed.Rand()
			l := must(loop.New(loop.Task{Space: within, Seed: seed, Budget: 20 + 10*int(seed%2)}, loop.Method{Optimizer: optimizer}))
			for range 50 {
				last := must(l.Ask(t.Context())).Index
				must(0, l.Tell(last, rng.Float64()))
				i := rng.IntN(last + 1)
				trial := l.Trials()[i]
				trial.Status, trial.Outcomes = core.Status(rng.IntN(4)), []float64{rng.Float64()}
				if rng.IntN(4) == 0 {
					trial.Setting = within.Decode(within.Sample(rng, 1).Data)
				}
				must(0, l.Update(i, trial))
			}
		}
	}
}
