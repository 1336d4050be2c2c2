package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// Noticeable is the longest wait for a lock that the user is not told of.
const Noticeable = 2 * time.Second

// lockPatience limits the wait for another process's transaction, whose lock nobody can take from it. Tests shorten it.
var lockPatience = 2 * time.Minute

var errNoLocks = errors.New("its file system has no working locks, without which results could be lost; " +
	"put the store on a local disk or in PostgreSQL with --store, or have locks turned on (on Lustre, the mount option flock)")

// lacksLocks reports whether err is what a file system gives that does not know the call for a lock.
func lacksLocks(err error) bool {
	switch extendedCode(err) {
	case sqlite3.SQLITE_IOERR_LOCK, sqlite3.SQLITE_IOERR_RDLOCK, sqlite3.SQLITE_IOERR_UNLOCK, sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK:
		return true
	}
	return false
}

// refusesAllLocks reports whether even a new file beside the store seems to be locked.
// That is how SQLite sees NFS without its lock service.
func (f *file) refusesAllLocks() bool {
	probe, err := os.CreateTemp(filepath.Dir(f.location.Path), ".bolab-lock-")
	if err != nil {
		return false
	}
	defer os.Remove(probe.Name())
	_ = probe.Close()
	s, err := connect(probe.Name(), turnOptions)
	if err != nil {
		return false
	}
	defer s.close()
	return hasCode(now(s, statement{sql: `BEGIN IMMEDIATE`}), sqlite3.SQLITE_BUSY)
}

// whileLocked repeats an attempt for as long as another process's lock is in its way.
func (f *file) whileLocked(attempt func() error) error {
	const holder = "another process has it locked, such as a large import, a program that was suspended while writing, or a database browser"
	for began, told := time.Now(), false; ; {
		err := attempt()
		switch waited := time.Since(began); {
		case !hasCode(err, sqlite3.SQLITE_BUSY):
			return err
		case waited < Noticeable:
			continue
		case waited >= lockPatience:
			return fmt.Errorf("%s; resume or end that one. Gave up after %v", holder, lockPatience)
		case !told && f.refusesAllLocks():
			return errNoLocks
		case !told:
			f.location.Say("waiting up to %v for the store %s: %s", lockPatience, f.location, holder)
			told = true
		}
		select {
		case <-f.location.Interrupt:
			return errors.New(holder)
		default:
		}
	}
}

// TakeTurn locks an empty database beside the store. The time of that file is the end of the holder's lease on the turn.
func (f *file) TakeTurn(ctx context.Context) (func(), error) {
	if err := f.asking.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		// The connection waits only briefly, so that ctx is heeded.
		err := now(f.turn, statement{sql: `BEGIN IMMEDIATE`})
		if err == nil {
			stop := f.keepTurn()
			f.passedOver = false
			return func() {
				stop()
				f.turn.rollBack()
				f.asking.Release(1)
			}, nil
		}
		if !hasCode(err, sqlite3.SQLITE_BUSY) {
			f.asking.Release(1)
			return nil, f.describe(fmt.Errorf("its lock file: %w", err))
		}
		if f.turnHasLapsed() {
			if !f.passedOver {
				f.location.Say("going on without the process that was choosing trials, as it is silent; it may be suspended")
			}
			f.passedOver = true
			return func() { f.asking.Release(1) }, nil
		}
	}
	f.asking.Release(1)
	return nil, ctx.Err()
}

// keepTurn renews the lease on the turn until stop is called.
func (f *file) keepTurn() (stop func()) {
	term := min(cmp.Or(f.location.Lease, defaultSilence), defaultSilence)
	// If this fails, others do not wait, and whoever is second to store its trials chooses again.
	renew := func() { _ = os.Chtimes(f.turnPath, time.Time{}, time.Now().Add(term)) }
	renew()
	return repeat(term/4, renew)
}

func (f *file) turnHasLapsed() bool {
	end := func() time.Time {
		if info, err := os.Stat(f.turnPath); err == nil {
			return info.ModTime()
		}
		return time.Time{}
	}
	if time.Now().Before(end()) {
		return false
	}
	if !f.passedOver {
		time.Sleep(100 * time.Millisecond) // a new holder needs a moment to start its lease
	}
	return time.Now().After(end())
}

// transactions is held for reading during each transaction on a file.
var transactions sync.RWMutex

// Idle calls do at a moment when this process has no file's lock that others must wait for,
// or after a while if none comes. It is for suspending the process.
func Idle(do func()) {
	idle, done := make(chan struct{}), make(chan struct{})
	defer close(done)
	go func() {
		transactions.Lock()
		defer transactions.Unlock()
		close(idle)
		<-done
	}()
	select {
	case <-idle:
	case <-time.After(Noticeable):
	}
	do()
}
