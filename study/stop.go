package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/sheet"
)

// drought counts the trials that have ended since the front last improved.
type drought struct {
	// known is false when the rest must be worked out from all the trials.
	known bool
	// latest is the number of the last trial to improve the front, or 0.
	latest, since int
}

// note takes account of a changed trial.
func (d *drought) note(l *ledger, t Trial, sameFront bool) {
	if d.known = d.known && sameFront; d.known && d.follows(l, t) {
		d.since++
	}
}

// follows reports whether t used up some budget, and ended after the last improvement.
// Below the highest fidelity, a trial has had no chance to make one.
func (d *drought) follows(l *ledger, t Trial) bool {
	return d.latest > 0 && t.isSpent() && !t.isOpen() && !l.spec.IsPartial(t.Setting) && byEnd(t, l.trial(d.latest)) > 0
}

func (d *drought) update(l *ledger) {
	best := l.best()
	if d.known {
		return
	}
	*d = drought{known: true}
	for i, t := range best {
		isRepeat := i > 0 && slices.Equal(l.front.points[i], l.front.points[i-1])
		if !isRepeat && !l.spec.IsPartial(t.Setting) && (d.latest == 0 || byEnd(t, l.trial(d.latest)) > 0) {
			d.latest = t.Number
		}
	}
	for _, t := range l.trials {
		if d.follows(l, t) {
			d.since++
		}
	}
}

// satisfied returns the stop rule that the results have met, or "".
func (l *ledger) satisfied() string {
	rules := l.spec.Stop
	if rules.Target != nil {
		if i := slices.IndexFunc(l.best(), l.meetsTarget); i >= 0 {
			var targets []string
			for _, v := range rules.Target {
				targets = append(targets, sheet.FormatNumber(v))
			}
			return fmt.Sprintf("target reached: trial %d meets the target of %s", l.best()[i].Number, strings.Join(targets, " and "))
		}
	}
	if rules.Patience > 0 {
		if l.drought.update(l); l.drought.since >= rules.Patience {
			return fmt.Sprintf("out of patience: no improvement in the %d trials since trial %d", l.drought.since, l.drought.latest)
		}
	}
	return ""
}

func (l *ledger) meetsTarget(t Trial) bool {
	for k, target := range l.spec.Stop.Target {
		if objective := l.spec.Objectives[k]; loss(objective, t.Outcomes[objective.Name]) > loss(objective, target) {
			return false
		}
	}
	return !l.spec.IsPartial(t.Setting)
}

// Tally sums up a study.
type Tally struct {
	// Spent counts the trials that count towards the budget, Running those that runs hold, and Complete those with a result.
	Spent, Running, Complete int
	// Cost is that of the spent trials, pending ones included.
	Cost float64
	// Unpriced reports that there is a budget in measured cost, and no measurement yet from which to expect any.
	Unpriced bool
	// Best holds what [Study.Best] returns, and must not be modified. When they change, it is another slice.
	Best []Trial
}

// Tally sums up the trials as last read.
func (s *Study) Tally() Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := &s.ledger
	purse := l.purse()
	return Tally{
		Spent: l.spent, Running: len(l.owned), Complete: l.complete, Best: l.best(),
		Cost: purse.spent, Unpriced: purse.budget > 0 && purse.rate == 0,
	}
}
