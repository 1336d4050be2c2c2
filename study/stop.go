package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/sheet"
)

// standing follows the best trials, and how many have ended since without joining them.
type standing struct {
	// known is false when the rest must be worked out from all the trials.
	known bool
	// front holds what [Study.Best] returns.
	front []Trial
	// latest is the number of the last trial to improve the front, or 0.
	latest, since int
}

// note takes account of a trial's change from old to t.
func (s *standing) note(l *ledger, old, t Trial) {
	switch {
	case !s.known || t.isOpen() && old.Ended.IsZero():
	case !old.Ended.IsZero() || t.IsFeasible(l.spec) && !slices.ContainsFunc(s.front, func(best Trial) bool { return beats(l.spec, best, t) }):
		s.known = false
	case s.follows(l, t):
		s.since++
	}
}

// follows reports whether t used up some budget, and ended after the last improvement.
// Below the highest fidelity, a trial has had no chance to make one.
func (s *standing) follows(l *ledger, t Trial) bool {
	return s.latest > 0 && t.isSpent() && !t.isOpen() && !l.spec.IsPartial(t.Setting) && byEnd(t, l.trial(s.latest)) > 0
}

func (s *standing) update(l *ledger) {
	if s.known {
		return
	}
	*s = standing{known: true, front: frontOf(l.spec, l.trials)}
	for i, t := range s.front {
		isRepeat := i > 0 && slices.Equal(t.losses(l.spec), s.front[i-1].losses(l.spec))
		if !isRepeat && !l.spec.IsPartial(t.Setting) && (s.latest == 0 || byEnd(t, l.trial(s.latest)) > 0) {
			s.latest = t.Number
		}
	}
	for _, t := range l.trials {
		if s.follows(l, t) {
			s.since++
		}
	}
}

// satisfied returns the stop rule that the results have met, or "".
func (l *ledger) satisfied() string {
	rules := l.spec.Stop
	if rules.Target == nil && rules.Patience == 0 {
		return ""
	}
	l.standing.update(l)
	if i := slices.IndexFunc(l.standing.front, l.meetsTarget); i >= 0 {
		var targets []string
		for _, v := range rules.Target {
			targets = append(targets, sheet.FormatNumber(v))
		}
		return fmt.Sprintf("target reached: trial %d meets the target of %s", l.standing.front[i].Number, strings.Join(targets, " and "))
	}
	if rules.Patience > 0 && l.standing.since >= rules.Patience {
		return fmt.Sprintf("out of patience: no improvement in the %d trials since trial %d", l.standing.since, l.standing.latest)
	}
	return ""
}

func (l *ledger) meetsTarget(t Trial) bool {
	for k, target := range l.spec.Stop.Target {
		if objective := l.spec.Objectives[k]; loss(objective, t.Outcomes[objective.Name]) > loss(objective, target) {
			return false
		}
	}
	return l.spec.Stop.Target != nil && !l.spec.IsPartial(t.Setting)
}

// Tally sums up a study.
type Tally struct {
	// Spent counts the trials that count towards the budget, Running those that runs hold, and Complete those with a result.
	Spent, Running, Complete int
	// Cost is that of the spent trials, pending ones included.
	Cost float64
	// Unpriced reports that there is a budget in measured cost, and no measurement yet from which to expect any.
	Unpriced bool
	// Best holds what [Study.Best] returns, and must not be modified.
	Best []Trial
}

// Tally sums up the trials as last read.
func (s *Study) Tally() Tally {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := &s.ledger
	l.standing.update(l)
	purse := l.purse()
	return Tally{
		Spent: l.spent, Running: len(l.owned), Complete: l.complete, Best: l.standing.front,
		Cost: purse.spent, Unpriced: purse.budget > 0 && purse.rate == 0,
	}
}
