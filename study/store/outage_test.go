package store

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/internal/pgtest"
)

// briefSilence stands in for defaultSilence, where a test has to wait for it.
const briefSilence = 500 * time.Millisecond

func (l lab) openImpatient(url string) Store {
	where := l.at(url)
	where.database.silence = briefSilence
	return mustOpen(l.T, where)
}

// appendTrial adds one more trial, and returns how often it was asked to decide.
func appendTrial(t *testing.T, s Store, note string) (calls int, err error) {
	count := 0
	err = s.Write(t.Context(), 0, func(snapshot Snapshot) (Change, error) {
		calls, count = calls+1, count+len(snapshot.Trials)
		return Change{Trials: []Trial{{Number: count + 1, Content: Content{Note: note}}}}, nil
	})
	return calls, err
}

// confirmation is in the server's answer to a commit, and in no other.
const confirmation = "UPDATE 1\x00"

func testBrokenCommits(l lab) {
	proxy, other := l.server.NewProxy(l, l.url), l.open(l.url)
	s := l.openImpatient(proxy.URL)
	for _, c := range []struct {
		text  string
		fault pgtest.Fault
		calls int
	}{
		// A new note first passes in the request to commit it.
		{"first", pgtest.Cut, 2}, {"second", pgtest.Swallow, 2}, {"third", pgtest.Straggle, 1},
		{confirmation, pgtest.Cut, 1}, {confirmation, pgtest.Swallow, 1},
	} {
		before := len(read(l.T, other, 0).Trials)
		struck := proxy.At(c.text, c.fault)
		// Another writer takes the revision of an attempt that failed, or the one after it.
		var group errgroup.Group
		group.Go(func() error {
			<-struck
			_, err := appendTrial(l.T, other, "another")
			return err
		})
		calls, err := appendTrial(l.T, s, strings.ToLower(c.text))
		check(l.T, errors.Join(err, group.Wait()))
		added := read(l.T, other, 0).Trials[before:]
		if len(added) != 2 || added[0].Note == added[1].Note || calls < c.calls {
			l.Errorf("fault %d at %q: %d calls added %+v", c.fault, c.text, calls, added)
		}
	}
	check(l.T, errors.Join(s.Close(), other.Close()))
	if left := l.count(`SELECT count(*) FROM bolab_receipts`); left > 0 {
		l.Errorf("%d receipts are left", left)
	}
}

func testInDoubt(l lab) {
	proxy := l.server.NewProxy(l, l.url)
	s := l.open(proxy.URL + "&reconnect=0s")
	proxy.At(confirmation, pgtest.Cut)
	if _, err := appendTrial(l.T, s, ""); !errors.Is(err, ErrInDoubt) {
		l.Errorf("got %v", err)
	}
	if _, err := appendTrial(l.T, s, ""); err != nil || len(read(l.T, s, 0).Trials) != 2 {
		l.Errorf("the next write gave %v, and left %+v", err, read(l.T, s, 0))
	}
}

// testVanishedHost loses a host that has the turn and is in the middle of a write, and others that are waiting for the turn.
func testVanishedHost(l lab) {
	proxy, survivor := l.server.NewProxy(l, l.url), l.open(l.url)
	ctx, cancel := context.WithCancel(l.Context())
	var group errgroup.Group
	holder := l.openImpatient(proxy.URL + "&reconnect=0s")
	release, err := holder.TakeTurn(ctx)
	check(l.T, err)
	for range 2 {
		waiter := l.openImpatient(proxy.URL)
		group.Go(func() error {
			_, err := waiter.TakeTurn(ctx)
			return err
		})
	}
	for l.count(`SELECT count(*) FROM pg_locks WHERE NOT granted`) == 0 {
	}
	err = holder.Write(ctx, 0, func(Snapshot) (Change, error) {
		proxy.Vanish()
		return Change{Trials: numbered(5)}, nil
	})
	if err == nil || !strings.Contains(err.Error(), "silent") {
		l.Errorf("the vanished host's write gave %v", err)
	}
	next, err := survivor.TakeTurn(ctx)
	check(l.T, err)
	if _, err := appendTrial(l.T, survivor, ""); err != nil || len(read(l.T, survivor, 0).Trials) != 1 {
		l.Errorf("got %v, and %+v", err, read(l.T, survivor, 0))
	}
	cancel()
	if err := group.Wait(); !errors.Is(err, context.Canceled) {
		l.Errorf("a waiter got %v", err)
	}
	next()
	release()
}

// testSlowHolder keeps the turn, and then a write, for longer than the server lets a client be silent.
func testSlowHolder(l lab) {
	const silence = 2 * briefSilence // with room for pings on a busy machine
	where := l.at(l.url)
	where.database.silence = silence
	slow, waiter := mustOpen(l.T, where), l.openImpatient(l.url)
	release, err := slow.TakeTurn(l.Context())
	check(l.T, err)
	defer release()
	ctx, cancel := context.WithTimeout(l.Context(), silence*5/4)
	defer cancel()
	if _, err := waiter.TakeTurn(ctx); !errors.Is(err, context.DeadlineExceeded) {
		l.Fatalf("a second turn gave %v", err)
	}
	calls := 0
	check(l.T, slow.Write(l.Context(), 0, func(Snapshot) (Change, error) {
		if calls++; calls == 1 {
			time.Sleep(silence * 5 / 4)
		}
		return Change{Trials: numbered(1)}, nil
	}))
	if calls != 1 {
		l.Errorf("the write took %d attempts", calls)
	}
}

func testRestart(l lab) {
	s := l.open(l.url)
	const term = time.Minute
	for i, mode := range []pgtest.Mode{pgtest.Fast, pgtest.Immediate} {
		release, err := s.TakeTurn(l.Context())
		check(l.T, err)
		renewed := time.Now().Add(-time.Hour)
		check(l.T, write(l.T, s, Change{Trials: numbered(2*i + 1), Leases: []Lease{{Owner: "o", Renewed: renewed, Expires: renewed.Add(term)}}}))
		l.server.Stop(mode)
		stopped := time.Now()
		var group errgroup.Group
		group.Go(func() error {
			_, err := appendTrial(l.T, s, "")
			return err
		})
		l.server.Resume()
		check(l.T, group.Wait())
		newcomer := l.open(l.url)
		next, err := newcomer.TakeTurn(l.Context())
		check(l.T, err)
		got := read(l.T, newcomer, 0)
		if expires := got.Leases[0].Expires; len(got.Trials) != 2*i+2 || expires.Before(stopped.Add(term)) || expires.After(got.Now.Add(term)) {
			l.Errorf("after a restart at %v: %+v", stopped, got)
		}
		next()
		release()
	}
}

func testOutage(l lab) {
	var said []string
	where, interrupt := l.at(l.url+"&reconnect=1500ms"), make(chan struct{})
	where.Notify, where.Interrupt = func(line string) { said = append(said, line) }, interrupt
	s := mustOpen(l.T, where)
	l.server.Stop(pgtest.Immediate)
	_, err := appendTrial(l.T, s, "")
	if text := fmt.Sprint(err, said); !strings.Contains(text, "gave up after") || strings.Contains(text, pgtest.Secret) {
		l.Errorf("got %s", text)
	}

	attempts := 0
	fail := func() error {
		attempts++
		return s.(*postgres).attempt(l.Context(), func(s *serverSession) error { return now(s, statement{sql: `SELECT`}) })
	}
	if err := where.persist(l.Context(), fail); err == nil || attempts != 1 {
		l.Errorf("the next call made %d attempts, and got %v", attempts, err)
	}

	l.server.Resume()
	read(l.T, s, 0)
	if len(said) != 2 || !strings.HasPrefix(said[0], "waiting up to 1.5s") || !strings.HasPrefix(said[1], "the database is back") {
		l.Errorf("it said %q", said)
	}

	l.server.Stop(pgtest.Immediate)
	close(interrupt)
	if attempts = 0; where.persist(l.Context(), fail) == nil || attempts != 1 {
		l.Errorf("after an interrupt it made %d attempts", attempts)
	}
}

func TestLeasesOutlastAnOutage(t *testing.T) {
	now := time.Now().Add(time.Hour) // the server's clock is not ours
	lease := func(age time.Duration) Lease {
		return Lease{Renewed: now.Add(-age), Expires: now.Add(time.Minute - age)}
	}
	s := Snapshot{Now: now, Leases: []Lease{lease(time.Hour), lease(time.Second)}}
	o := outage{unreachable: time.Now().Add(-30 * time.Second)}
	o.excuse(s, now.Add(-24*time.Hour))
	if left := s.Leases[0].Expires.Sub(now); left.Round(10*time.Second) != 30*time.Second || s.Leases[1] != lease(time.Second) {
		t.Errorf("got %+v at %v", s.Leases, now)
	}
}
