package study

import "slices"

// Trials returns every trial as last read, in order. One whose run has died
// appears as the next write will find it: lost, or with the result that it left.
func (s *Study) Trials() []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	trials := make([]Trial, len(s.ledger.trials))
	copy(trials, s.ledger.trials)
	for _, t := range s.reaped() {
		trials[t.Number-1] = t
	}
	return trials
}

// Select is like [Study.Trials] for the first few that come after a number and are wanted.
func (s *Study) Select(after, most int, wanted func(Trial) bool) (trials []Trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reaped := s.reaped()
	for i := after; i < s.ledger.len() && len(trials) < most; i++ {
		if t := latest(s.ledger.trials[i], reaped); wanted(t) {
			trials = append(trials, t)
		}
	}
	return trials
}

// Trial is like [Study.Trials] for one that is known to exist, and adds its [Study.History].
func (s *Study) Trial(number int) (t Trial, history []Trial) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return latest(s.ledger.trial(number), s.reaped()), s.ledger.history(number)
}

// History returns the earlier versions of a trial, oldest first. Each one's
// Ended is the time at which it was replaced.
func (s *Study) History(number int) []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.history(number)
}

// reaped returns, in order, what the next write will make of the trials of runs that have died.
func (s *Study) reaped() []Trial {
	d := s.ledger.newDraft()
	s.reap(d, nil)
	return d.trials
}

// latest returns t, or what has become of it if it is among the reaped.
func latest(t Trial, reaped []Trial) Trial {
	if i, found := slices.BinarySearchFunc(reaped, t.Number, byNumber); found {
		return reaped[i]
	}
	return t
}

func byNumber(t Trial, number int) int { return t.Number - number }
