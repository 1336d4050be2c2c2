package study

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/study/store"
)

// A study that stays open for long can shed its ended trials, and keep only their totals and keys. That is enough to
// hand out trials and take their results. Whatever needs more fails with errShed before it has changed anything, and
// is done again once the whole store has been read again.

var errShed = errors.New("the study has shed a trial that is needed")

// Shed frees the memory of most ended trials, if there are enough to be worth it, and neither the method nor a stop rule needs them.
// It changes no answer. Once it has been called, [Study.Trials], [Study.Select], [Study.History] and what builds on them need [Study.Hold].
func (s *Study) Shed(adviser *Adviser) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.holders > 0 || s.ledger.len() < s.shedAt || s.Spec.Stop.Patience > 0 || adviser.loop == nil || !adviser.loop.CanForget() {
		return
	}
	adviser.forget()
	s.ledger.dropEnded()
	s.putOffShedding(64)
}

// putOffShedding lets the study grow by one in so many trials first, so that work on all of them costs little for each.
func (s *Study) putOffShedding(oneIn int) {
	const fewest = 32
	s.shedAt = s.ledger.len() + max(s.ledger.len()/oneIn, fewest)
}

// Hold has every trial in memory until release is called.
func (s *Study) Hold(ctx context.Context) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.recall(ctx); err != nil {
		return nil, err
	}
	s.holders++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.holders--
	}, nil
}

// Weight returns the number of whole trials that would take as much memory as the study's do.
func (s *Study) Weight() int {
	const shedPerWhole = 32
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.ledger.trials) + s.ledger.shed/shedPerWhole
}

// recalling does some work under the mutex, and does it again on a whole ledger if it needs one.
func (s *Study) recalling(ctx context.Context, work func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := work(); !errors.Is(err, errShed) {
		return err
	}
	if err := s.recall(ctx); err != nil {
		return err
	}
	return work()
}

// recall makes the ledger whole, and keeps it so for a while, as what was needed once is likely to be needed again.
func (s *Study) recall(ctx context.Context) error {
	if s.putOffShedding(8); s.ledger.shed == 0 {
		return nil
	}
	snapshot, err := s.store.Read(ctx, 0)
	if err != nil {
		return err
	}
	if snapshot.Revision < s.ledger.revision {
		return fmt.Errorf("store %s: it has been replaced by an older copy %w", s.Location, store.ErrGone)
	}
	before := s.ledger
	s.ledger = newLedger(s.Spec)
	if err = s.absorb(snapshot); err != nil {
		s.ledger = before
	}
	return err
}

// dropEnded sheds the ended trials, but for the best and those that the method has yet to see.
func (l *ledger) dropEnded() {
	l.purse() // the totals are kept up to date from here on
	needed := map[int]bool{}
	for _, t := range l.best() {
		needed[t.Number] = true
	}
	for _, place := range l.moved {
		needed[l.places[place-1]] = true
	}
	var kept []Trial
	var keys []int64
	l.keys = keySet{}
	for _, t := range l.trials {
		if t.isOpen() || needed[t.Number] {
			kept = append(kept, t)
			l.keys.note(t)
		} else {
			keys = append(keys, t.keys()...)
		}
	}
	l.trials, l.shed, l.shedKeys = kept, l.len()-len(kept), slices.Concat(l.shedKeys, keys)
	slices.Sort(l.shedKeys)
}

// canPut reports whether the totals can follow a change to a trial. After a correction they are worked out from all the trials.
func (l *ledger) canPut(number int) bool {
	if l.shed == 0 || number > l.len() {
		return true
	}
	t, held := l.find(number)
	return held && t.isOpen()
}

// mustBeWhole stops a caller that has overlooked [Study.Hold] from taking some of the trials for all.
func (l *ledger) mustBeWhole() {
	if l.shed > 0 {
		panic(errShed)
	}
}
