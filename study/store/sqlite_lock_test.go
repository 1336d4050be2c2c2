package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// holdLock has another connection lock a new store, as a database browser may.
func holdLock(t *testing.T) (at Location, unlock func()) {
	at = Location{Path: filepath.Join(t.TempDir(), "s.db")}
	check(t, write(t, mustOpen(t, at), Change{Trials: numbered(1)}))
	holder, err := connect(at.Path, "")
	check(t, err)
	t.Cleanup(func() { holder.close() })
	check(t, now(holder, statement{sql: `BEGIN EXCLUSIVE`}))
	return at, holder.rollBack
}

func TestWaitForALockIsExplained(t *testing.T) {
	t.Parallel()
	at, unlock := holdLock(t)
	var said string
	at.Notify = func(line string) {
		said += line
		unlock()
	}
	if got := read(t, mustOpen(t, at), 0); len(got.Trials) != 1 || !strings.Contains(said, "waiting up to 2m0s for the store "+at.Path+": another process has it locked") {
		t.Errorf("got %+v, after %q", got, said)
	}
}

func TestWaitForALockEnds(t *testing.T) {
	defer func(usual time.Duration) { lockPatience = usual }(lockPatience)
	interrupt := make(chan struct{})
	close(interrupt)
	at, _ := holdLock(t)
	for _, want := range []string{"or a database browser", "Gave up after 2s"} {
		at.Interrupt = interrupt
		if _, err := Open(t.Context(), at, false); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		interrupt, lockPatience = nil, Noticeable
	}
}

func TestSilentHolderLosesItsTurn(t *testing.T) {
	at := Location{Path: filepath.Join(t.TempDir(), "s.db"), Lease: 100 * time.Millisecond}
	var said string
	at.Notify = func(line string) { said += line }
	holder := mustOpen(t, at).(*file)
	check(t, now(holder.turn, statement{sql: `BEGIN IMMEDIATE`}))
	holder.keepTurn()()
	lease, err := os.Stat(holder.turnPath)
	check(t, err)
	release, err := mustOpen(t, at).TakeTurn(t.Context())
	check(t, err)
	release()
	if time.Now().Before(lease.ModTime()) || !strings.Contains(said, "going on without") {
		t.Errorf("the turn came %v before the end of the lease, after %q", time.Until(lease.ModTime()), said)
	}
}

func TestLiveHolderRenewsItsLease(t *testing.T) {
	holder := mustOpen(t, Location{Path: filepath.Join(t.TempDir(), "s.db"), Lease: 40 * time.Millisecond}).(*file)
	release, err := holder.TakeTurn(t.Context())
	check(t, err)
	defer release()
	for ends, began := map[int64]bool{}, time.Now(); len(ends) < 3; time.Sleep(5 * time.Millisecond) {
		lease, err := os.Stat(holder.turnPath)
		check(t, err)
		if ends[lease.ModTime().UnixNano()] = true; time.Since(began) > time.Minute {
			t.Fatal("the lease is not being renewed")
		}
	}
}
