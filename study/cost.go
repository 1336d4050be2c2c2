package study

import (
	"fmt"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study/store"
)

// done returns the fidelity from which a trial goes on, or 0.
func (l *ledger) done(t Trial) float64 {
	earlier, found := l.find(t.Continues)
	if done := l.spec.Effort(earlier.Setting); found && done < l.spec.Effort(t.Setting) {
		return done
	}
	return 0
}

// effort returns the fidelity that a trial gains, or 1 in a study that has none.
func (l *ledger) effort(t Trial) float64 {
	if l.spec.Fidelity == nil {
		return 1
	}
	return l.spec.Effort(t.Setting) - l.done(t)
}

// spending sums up what the trials have cost.
type spending struct {
	// known is false when the rest must be worked out from all the trials.
	known bool
	// paid is the measured cost of the spent trials, and unpriced the effort of those that have none.
	paid, unpriced float64
	// cost and effort are those of every trial with a measured cost.
	cost, effort float64
}

// note takes account of a trial's change from old to t.
func (s *spending) note(l *ledger, old, t Trial) {
	// A correction can also change the effort of the trial that continues this one.
	if s.known = s.known && old.Ended.IsZero(); s.known {
		s.count(l, old, -1)
		s.count(l, t, 1)
	}
}

func (s *spending) count(l *ledger, t Trial, sign float64) {
	cost := l.spec.Outcomes.Cost(t.Outcomes)
	if cost > 0 && t.State != store.Retracted {
		s.cost, s.effort = s.cost+sign*cost, s.effort+sign*l.effort(t)
	}
	if t.isSpent() && cost > 0 {
		s.paid += sign * cost
	} else if t.isSpent() {
		s.unpriced += sign * l.effort(t)
	}
}

// purse is a budget in cost, from which a plan takes its trials.
type purse struct {
	// budget is 0 for none.
	budget, spent float64
	// rate is the expected cost of a unit of effort, or 0 while that is unknown.
	rate float64
}

func (l *ledger) purse() purse {
	s := &l.spending
	if !s.known {
		*s = spending{known: true}
		for _, t := range l.trials {
			s.count(l, t, 1)
		}
	}
	p := purse{budget: l.spec.Stop.Cost}
	if !l.spec.Outcomes.HasCost() {
		p.rate = 1
	} else if s.effort > 0 {
		p.rate = s.cost / s.effort
	}
	p.spent = s.paid + p.rate*s.unpriced
	return p
}

// roundingSlack lets ten costs of 0.1 use up a budget of 1 exactly.
const roundingSlack = 1e-9

// shortage says why there is not enough left for a trial of the given effort, or with 0 for any trial. It is "" if there is.
func (p *purse) shortage(effort float64) string {
	reason := func() string {
		return fmt.Sprintf("cost budget reached: %s of %s", output.Text(p.spent, 6), output.Text(p.budget, 0))
	}
	switch price := p.rate * effort; {
	case p.budget == 0:
	case p.spent >= p.budget*(1-roundingSlack):
		return reason()
	case p.spent+price > p.budget*(1+roundingSlack):
		return reason() + ", and the next trial would cost " + output.Text(price, 6)
	}
	return ""
}

// take pays for a trial, unless there is a shortage, which it returns.
func (p *purse) take(effort float64) string {
	shortage := p.shortage(effort)
	if shortage == "" {
		p.spent += p.rate * effort
	}
	return shortage
}

// Costs returns what each of the given trials has cost or is expected to, whether or not it counts towards the
// budget. Queued, lost and retracted trials cost nothing.
func (s *Study) Costs(trials []Trial) []float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	costs, rate := make([]float64, len(trials)), s.ledger.purse().rate
	for i, t := range trials {
		if t.IsQueued() || t.State == store.Lost || t.State == store.Retracted {
			continue
		}
		if costs[i] = s.Spec.Outcomes.Cost(t.Outcomes); costs[i] <= 0 {
			costs[i] = rate * s.ledger.effort(t)
		}
	}
	return costs
}
