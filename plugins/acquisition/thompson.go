package acquisition

import (
	"context"

	"github.com/bolab-project/bolab/core"
)

// Thompson picks the lowest point of one function drawn from the model's
// belief. Pending trials need no care, as each suggestion draws afresh.
type Thompson struct{}

// Traits implements the optional method that [core.TraitsOf] looks for.
func (Thompson) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Gradients, core.Conditioning, core.StandIns}, Needs: []core.Capability{core.Draws}}
}

// Prepare implements [core.Acquisition].
func (Thompson) Prepare(_ context.Context, s core.Situation) (core.Plan, error) {
	gain := func(value, _ float64) (score, dMean, dStd float64) { return -value, -1, 0 }
	return core.Plan{Scorer: core.Formula(gain), Scale: core.Signed, Draw: max(s.Seed.For("draw", 0), 1)}, nil
}
