package study

import (
	"context"
	"errors"
	"io/fs"

	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
)

// This file has what a process needs that keeps many studies open for long.

// Refresh reads what others have written to the store, and returns a number that rises with every change.
func (s *Study) Refresh(ctx context.Context) (revision int64, err error) {
	if err = s.connect(ctx, false); errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err == nil {
		err = s.read(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.revision, err
}

// Len returns the number of the last trial, as last read.
func (s *Study) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.len()
}

// NeedsPool reports whether the method has any part that runs in a plugin.
func (a *Adviser) NeedsPool() bool { return a.method.Surrogate != nil || a.method.Optimizer != nil }

// Pool returns the pool in which the method runs, or nil.
func (a *Adviser) Pool() *host.Pool { return a.pool }

// Use moves an adviser that was made by [NewGuest] or [NewGuestForecaster] to a pool, of
// which it needs the sole use only during each call. With nil it leaves the pool that it is in.
func (a *Adviser) Use(pool *host.Pool) {
	if pool == a.pool {
		return
	}
	if a.parts != nil {
		method.Running{Method: *a.parts}.Close()
	}
	a.pool, a.parts, a.loop = pool, nil, nil
}
