package trace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// usualBetas go from trusting the mean alone to caring for little but the deviation.
var usualBetas = []float64{0, 0.25, 0.5, 1, 2, 4, 6, 9, 16, 25, 50}

// seat tells apart the verdicts on one model.
type seat struct {
	role Acquisition
	// beta is an index into [Trace.Betas] for UCB, and otherwise 0.
	beta int
}

// panellist is an acquisition that gives a verdict.
type panellist struct {
	seat
	spec host.Spec
}

// convene returns the method's own acquisition, and then the rest of PI, EI, and UCB at each β.
func (t *Trace) convene(ctx context.Context, r method.Resolver, own host.Spec) ([]panellist, error) {
	var specs [Other]host.Spec
	for role, name := range []string{PI: "pi", EI: "ei", UCB: "ucb"} {
		var err error
		if specs[role], err = r.Component(ctx, sdk.KindAcquisition, method.Component{Name: name}); err != nil {
			return nil, err
		}
	}
	ucb := specs[UCB]
	if isSamePlugin(own, ucb) {
		ucb = own
	}
	beta, ok := ucb.Values["beta"].(float64)
	if !ok {
		return nil, errors.New(ucb.String() + " has no number beta for the slider to set")
	}
	t.Betas = slices.Compact(slices.Sorted(slices.Values(append(slices.Clone(usualBetas), beta))))
	t.Beta = slices.Index(t.Betas, beta)
	panel := []panellist{{seat{Other, 0}, own}}
	add := func(p panellist) {
		if isSamePlugin(own, p.spec) && maps.Equal(own.Values, p.spec.Values) {
			panel[0] = p
		} else {
			panel = append(panel, p)
		}
	}
	add(panellist{seat{PI, 0}, specs[PI]})
	add(panellist{seat{EI, 0}, specs[EI]})
	for i, beta := range t.Betas {
		spec, err := r.Catalog.Configure(ctx, ucb.Entry, map[string]string{"beta": fmt.Sprint(beta)})
		if err != nil {
			return nil, err
		}
		add(panellist{seat{UCB, i}, spec})
	}
	t.Driver = panel[0].role
	return panel, nil
}

func isSamePlugin(a, b host.Spec) bool { return a.Name == b.Name && a.Path == b.Path }

// modelOf returns the model in an account whose verdicts are those of a panel.
func modelOf(account loop.Account, panel []panellist) *Model {
	if account.Beliefs == nil {
		return nil
	}
	m := &Model{Best: account.Best, Unit: account.Unit, verdicts: map[seat]Verdict{}}
	const tail = 0.025
	m.Expected = [2]float64{account.Chosen.Quantile(tail), account.Chosen.Quantile(1 - tail)}
	for _, belief := range account.Beliefs {
		m.Mean, m.Low, m.High = append(m.Mean, belief.Quantile(0.5)), append(m.Low, belief.Quantile(tail)), append(m.High, belief.Quantile(1-tail))
	}
	for i, p := range panel {
		v := Verdict{Verdict: account.Verdicts[i]}
		if p.role == UCB && !v.Logarithmic {
			v.Hope = account.Outcome(-v.Score)
			for _, score := range v.Scores {
				v.Bound = append(v.Bound, account.Outcome(-score))
			}
		}
		m.verdicts[p.seat] = v
	}
	return m
}
