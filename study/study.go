package study

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Study is a study file together with its store. It is safe for concurrent use.
type Study struct {
	Spec *spec.Study
	// Location is where the store is, or will be once something is written.
	Location store.Location

	mu sync.Mutex
	// store is nil until there is one.
	store    store.Store
	identity identity
	ledger   ledger

	waitRemark sync.Once
}

// InputError is a mistake in what the user asked for. Nothing has been changed.
type InputError struct{ error }

func (e InputError) Unwrap() error { return e.error }

func refuse(format string, args ...any) error { return InputError{fmt.Errorf(format, args...)} }

// Open reads a study's store, which for the zero Location lies beside its file. In a
// database, the study's name is by default the file's. Open creates nothing. It is an
// error if the file would misread what is stored, or if that is another file's study.
func Open(ctx context.Context, file *spec.Study, where store.Location) (*Study, error) {
	s, err := openUnread(ctx, file, where)
	if err != nil || !s.Exists() {
		return s, err
	}
	if err := s.read(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func openUnread(ctx context.Context, file *spec.Study, where store.Location) (*Study, error) {
	where, err := place(file, where)
	if err != nil {
		return nil, err
	}
	s := &Study{Spec: file, Location: where, identity: newIdentity(file), ledger: newLedger(file)}
	if err := s.connect(ctx, false); errors.Is(err, fs.ErrNotExist) {
		s.remarkOnLocalStore()
	} else if err != nil {
		return nil, err
	}
	return s, nil
}

// Exists reports whether the study was found in its store, or has since been written to it from here.
func (s *Study) Exists() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.store != nil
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

func (s *Study) connect(ctx context.Context, create bool) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.store == nil {
		s.store, err = openStore(ctx, s.Location, create)
	}
	return err
}

// read brings the ledger up to date with the store, which must be connected.
func (s *Study) read(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot, err := s.store.Read(ctx, s.ledger.revision)
	if err == nil {
		err = s.absorb(snapshot)
	}
	if err != nil {
		return err
	}
	return s.ledger.misfit(s.Location.String())
}

// absorb takes in a snapshot, unless it is of another file's study.
func (s *Study) absorb(snapshot store.Snapshot) error {
	if err := s.identity.check(snapshot.Header, s.Location); err != nil {
		return err
	}
	return s.ledger.absorb(snapshot)
}

// write stores what edit drafts on an up-to-date ledger, unless it returns an error. If a connection is
// lost, edit is called again on a fresh draft, and must then start afresh too.
func (s *Study) write(ctx context.Context, edit func(*draft) error) error {
	if err := s.connect(ctx, true); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var d *draft
	var change store.Change
	err := s.store.Write(ctx, s.ledger.revision, func(snapshot store.Snapshot) (store.Change, error) {
		if err := s.absorb(snapshot); err != nil {
			return store.Change{}, err
		}
		var err error
		d = s.ledger.newDraft()
		change, err = s.compose(d, edit)
		return change, err
	})
	if err == nil && !change.IsEmpty() {
		s.identity.accepted, s.identity.recorded = true, true
		s.ledger.revision++
		s.ledger.adopt(d)
	}
	return err
}

// compose returns the change that edit drafts.
func (s *Study) compose(d *draft, edit func(*draft) error) (store.Change, error) {
	if s.identity.unwritable != nil {
		return store.Change{}, s.identity.unwritable
	}
	if err := edit(d); err != nil {
		return store.Change{}, err
	}
	if s.Location.IsShared() && !s.identity.recorded {
		d.header, d.newHeader = s.identity.sign(d.header), true
	}
	return d.change(s.identity.reading()), nil
}
