package loop_test

import (
	"context"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/plugins/acquisition"
	"github.com/bolab-project/bolab/plugins/gp"
	"github.com/bolab-project/bolab/plugins/randomforest"
)

// pendingCounter notes how many pending points each search is given.
type pendingCounter struct {
	traits core.Traits
	counts []int
}

func (c *pendingCounter) Traits() core.Traits { return c.traits }

func (c *pendingCounter) Prepare(ctx context.Context, s core.Situation) (core.Plan, error) {
	c.counts = append(c.counts, s.Pending.Len())
	s.Pending = core.Points{}
	return acquisition.EI{}.Prepare(ctx, s)
}

func TestAnAcquisitionThatConditionsGetsThePendingPoints(t *testing.T) {
	own := core.Traits{Provides: []core.Capability{core.Conditioning}}
	for name, c := range map[string]struct {
		surrogate core.Surrogate
		traits    core.Traits
		batch     loop.Batch
		want      []int
	}{
		"by default":          {gp.New(), own, "", []int{0, 1, 2}},
		"without covariances": {randomforest.NewForest(), own, "", []int{0, 1, 2}},
		"told to believe":     {gp.New(), own, loop.Believer, []int{0, 0, 0}},
		"as a built-in":       {gp.New(), acquisition.EI{}.Traits(), "", []int{0, 0, 0}},
	} {
		counter := &pendingCounter{traits: c.traits}
		method := loop.Method{Surrogate: c.surrogate, Acquisition: counter, Batch: c.batch, Initial: 6}
		inRounds(t, must(loop.New(loop.Task{Space: braninBox}, method)), single(branin), 3, 3)
		if !slices.Equal(counter.counts, c.want) {
			t.Errorf("%s it was given %v pending points, want %v", name, counter.counts, c.want)
		}
	}
}
