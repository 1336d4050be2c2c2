package study

import (
	"context"
	"errors"
	"testing"

	"github.com/bolab-project/bolab/core"
)

// mortal is a surrogate whose model is gone after it dies, as a plugin's is.
type mortal struct {
	fits int
	dead bool
}

func (m *mortal) Fit(context.Context, core.Data) (core.Fit, error) {
	m.fits, m.dead = m.fits+1, false
	return core.Fit{Model: m}, nil
}

func (m *mortal) Predict(context.Context, core.Query) (p core.Prediction, err error) {
	if m.dead {
		err = core.ErrUnavailable
	}
	return p, err
}

func TestAModelIsFittedAgainOnlyAfterAFailure(t *testing.T) {
	m := &mortal{}
	once := &fitOnce{surrogate: m}
	for i, step := range []struct {
		dies bool
		fits int
	}{{false, 1}, {false, 1}, {true, 1}, {false, 2}, {false, 2}} {
		m.dead = m.dead || step.dies
		fit, _ := once.Fit(t.Context(), core.Data{})
		if _, err := fit.Model.Predict(t.Context(), core.Query{}); errors.Is(err, core.ErrUnavailable) != step.dies || m.fits != step.fits {
			t.Errorf("step %d: %v after %d fits", i, err, m.fits)
		}
	}
}
