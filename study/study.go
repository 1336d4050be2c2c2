package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"

	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Study is a study file together with its store. It is safe for concurrent use.
type Study struct {
	Spec *spec.Study
	// StorePath is where the store is, or will be once something is written.
	StorePath string

	mu sync.Mutex
	// store is nil until there is one.
	store  store.Store
	ledger ledger
}

// InputError is a mistake in what the user asked for. Nothing has been changed.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

func refuse(format string, args ...any) error { return InputError{fmt.Errorf(format, args...)} }

// Open reads a study's store, which by default lies beside its file. It
// creates nothing. It is an error if the file would misread what is stored.
func Open(ctx context.Context, file *spec.Study, storePath string) (*Study, error) {
	s := &Study{Spec: file, StorePath: cmp.Or(storePath, withExtension(file.Path, ".db")), ledger: newLedger(file)}
	if err := s.connect(false); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, err
	}
	if err := s.read(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// withExtension replaces the usual extension of a study's file or store, and adds to any other.
func withExtension(path, extension string) string {
	switch old := filepath.Ext(path); strings.ToLower(old) {
	case ".yaml", ".yml", ".db":
		return strings.TrimSuffix(path, old) + extension
	}
	return path + extension
}

// Close closes the store.
func (s *Study) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store == nil {
		return nil
	}
	return s.store.Close()
}

func (s *Study) connect(create bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store != nil {
		return nil
	}
	if s.store, err = store.Open(s.StorePath, create); errors.Is(err, store.ErrForeign) {
		return InputError{err}
	}
	return err
}

// read brings the ledger up to date with the store, which must be connected.
func (s *Study) read(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot, err := s.store.Read(ctx, s.ledger.revision)
	if err == nil {
		err = s.ledger.absorb(snapshot)
	}
	if err != nil {
		return err
	}
	return s.ledger.misfit(s.StorePath)
}

// write stores what edit drafts on an up-to-date ledger, unless it returns an error.
func (s *Study) write(ctx context.Context, edit func(*draft) error) error {
	if err := s.connect(true); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var d *draft
	var change store.Change
	err := s.store.Write(ctx, s.ledger.revision, func(snapshot store.Snapshot) (store.Change, error) {
		if err := s.ledger.absorb(snapshot); err != nil {
			return change, err
		}
		d = s.ledger.newDraft()
		if err := edit(d); err != nil {
			return change, err
		}
		change = d.change()
		return change, nil
	})
	if err == nil && !change.IsEmpty() {
		s.ledger.revision++
		s.ledger.adopt(d)
	}
	return err
}

// Trials returns every trial as last read, in order. One whose run has died
// appears as the next write will find it: lost, or with the result that it left.
func (s *Study) Trials() []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	trials := make([]Trial, len(s.ledger.trials))
	copy(trials, s.ledger.trials)
	d := s.ledger.newDraft()
	s.reap(d, nil)
	for _, t := range d.trials {
		trials[t.Number-1] = t
	}
	return trials
}

// History returns the earlier versions of a trial, oldest first. Each one's
// Ended is the time at which it was replaced.
func (s *Study) History(number int) []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.history(number)
}
