package study

import (
	"cmp"
	"fmt"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study/store"
)

// standing follows the best trial, and how many have ended since without beating it.
type standing struct {
	// known is false when the rest must be worked out from all the trials.
	known bool
	// best is a trial's number, or 0.
	best, since int
}

// note takes account of a trial's change from old to t.
func (s *standing) note(l *ledger, old, t Trial) {
	switch {
	case !s.known || t.isOpen() && old.Ended.IsZero():
	case !old.Ended.IsZero() || t.State == store.Complete && (s.best == 0 || isBetter(l.spec.Objectives[0], t, l.trials[s.best-1])):
		s.known = false
	case s.follows(l, t):
		s.since++
	}
}

// follows reports whether t used up some budget, and ended after the best trial.
func (s *standing) follows(l *ledger, t Trial) bool {
	return s.best > 0 && t.isSpent() && !t.isOpen() && byEnd(t, l.trials[s.best-1]) > 0
}

func (s *standing) update(l *ledger) {
	if s.known {
		return
	}
	*s = standing{known: true}
	if best, ok := bestOf(l.spec.Objectives[0], l.trials); ok {
		s.best = best.Number
	}
	for _, t := range l.trials {
		if s.follows(l, t) {
			s.since++
		}
	}
}

func byEnd(a, b Trial) int { return cmp.Or(a.Ended.Compare(b.Ended), a.Number-b.Number) }

// isBetter compares two complete trials. Of equal results the earlier is the better.
func isBetter(objective loop.Objective, a, b Trial) bool {
	return cmp.Or(compare(objective, a.Outcomes[objective.Name], b.Outcomes[objective.Name]), byEnd(a, b)) < 0
}

// compare orders two values of an objective, the better first.
func compare(objective loop.Objective, a, b float64) int {
	if objective.Maximize {
		return cmp.Compare(b, a)
	}
	return cmp.Compare(a, b)
}

func bestOf(objective loop.Objective, trials []Trial) (best Trial, found bool) {
	for _, t := range trials {
		if t.State == store.Complete && (!found || isBetter(objective, t, best)) {
			best, found = t, true
		}
	}
	return best, found
}

// satisfied returns the stop rule that the results have met, or "".
func (l *ledger) satisfied() string {
	rules, objective := l.spec.Stop, l.spec.Objectives[0]
	if rules.Target == nil && rules.Patience == 0 {
		return ""
	}
	l.standing.update(l)
	best, found := l.find(l.standing.best)
	switch {
	case found && rules.Target != nil && compare(objective, best.Outcomes[objective.Name], rules.Target[0]) <= 0:
		return fmt.Sprintf("target reached: trial %d meets the target of %s", best.Number, sheet.FormatNumber(rules.Target[0]))
	case rules.Patience > 0 && l.standing.since >= rules.Patience:
		return fmt.Sprintf("out of patience: no improvement in the %d trials since trial %d", l.standing.since, best.Number)
	}
	return ""
}

// Tally sums up a study.
type Tally struct {
	// Spent counts the trials that count towards the budget, and Running those that runs hold.
	Spent, Running int
	// Best is the best complete trial; its Number is 0 if there is none.
	Best Trial
}

// Tally sums up the trials as last read.
func (s *Study) Tally() Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := &s.ledger
	l.standing.update(l)
	best, _ := l.find(l.standing.best)
	return Tally{Spent: l.spent, Running: len(l.owned), Best: best}
}
