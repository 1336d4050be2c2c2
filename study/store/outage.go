package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// The pause between attempts doubles from the first of these to the second.
	firstPause, longestPause = 10 * time.Millisecond, 2 * time.Second
	// firstPatience limits the wait for a server that has never answered, which may well be mistyped.
	firstPatience = 10 * time.Second
	// unremarkable is the longest wait that the user is not told of.
	unremarkable = time.Second
)

// SQLSTATEs of failures that pass.
const (
	lockTimedOut = "55P03"
	passingCodes = "08000 08003 08006 25P03 40001 40P01 53300 55P03 57P01 57P02 57P03 57P05"
)

// outage follows a database's failures. All calls share one wait, so that those
// which queue behind the first do not each wait as long again.
type outage struct {
	mu sync.Mutex
	// answered reports that the server has ever done so.
	answered bool
	// began is zero while all is well, and latest is the time of the last failure.
	began, latest time.Time
	announced     bool
	// unreachable is the last time at which no connection could be made.
	unreachable time.Time
}

// persist repeats an attempt for as long as its failures may pass, within the URL's patience.
func (l Location) persist(ctx context.Context, attempt func() error) error {
	o, called := &l.database.outage, time.Now()
	var first time.Time
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := attempt()
		switch {
		case err == nil:
			o.end(l)
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case !o.mayPass(err):
			return explain(err)
		case first.IsZero():
			first = time.Now()
		}
		waited, left := o.note(l, err, called, first, pause)
		if left <= 0 {
			return fmt.Errorf("%w; gave up after %v", explain(err), waited.Round(time.Second))
		}
		select {
		case <-time.After(min(pause/2+rand.N(pause/2), left)):
		case <-ctx.Done():
			return ctx.Err()
		case <-l.Interrupt:
			return explain(err)
		}
	}
}

// mayPass reports whether the same attempt could succeed later.
func (o *outage) mayPass(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.Contains(strings.Fields(passingCodes), failure.Code) || failure.SeverityUnlocalized == "PANIC"
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if errors.As(err, new(*pgconn.ConnectError)) && o.answered {
		return true
	}
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return !failure.IsNotFound
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// note takes in a failure of a call, given when that was made, when it first failed, and the pause to come.
func (o *outage) note(l Location, err error, called, first time.Time, pause time.Duration) (waited, left time.Duration) {
	o.mu.Lock()
	defer o.mu.Unlock()
	now, patience := time.Now(), l.database.url.patience
	// After a lull, nobody knows whether the database has been back meanwhile.
	if o.began.IsZero() || called.Sub(o.latest) > longestPause {
		o.began, o.announced = now, false
	}
	if o.latest = now; errors.As(err, new(*pgconn.ConnectError)) {
		o.unreachable = now
	}
	if o.answered = o.answered || code(err) != ""; !o.answered {
		patience = min(patience, firstPatience)
	}
	waited = max(now.Sub(o.began), now.Sub(first))
	if waited+pause > unremarkable && waited < patience && !o.announced {
		o.announced = true
		l.Say("waiting up to %v for the database: %v", patience, explain(err))
	}
	return waited, patience - waited
}

func (o *outage) end(l Location) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.announced {
		l.Say("the database is back after %v", time.Since(o.began).Round(time.Second))
	}
	o.answered, o.began, o.announced = true, time.Time{}, false
}

// isOn reports whether the last attempt failed.
func (o *outage) isOn() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return !o.began.IsZero()
}

// excuse lets each lease run its whole term from when the database was last
// known to be out of reach, as nobody could renew one before then.
func (o *outage) excuse(s Snapshot, serverStarted time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	back := serverStarted
	if ago := time.Since(o.unreachable); ago < s.Now.Sub(back) {
		back = s.Now.Add(-ago)
	}
	for i, lease := range s.Leases {
		if back.After(lease.Renewed) {
			s.Leases[i].Expires = back.Add(lease.Expires.Sub(lease.Renewed))
		}
	}
}
