package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"
)

const (
	// A process opens connections only as it needs them, and for one study needs two at most. Some are
	// kept from those who wait for a turn, so that results can always be told.
	maxConnections, maxTurns = 16, 12
	// defaultSilence is how long either end of a connection lets the other be silent.
	defaultSilence = 20 * time.Second
)

// database is a PostgreSQL database, as the stores of one process share it.
type database struct {
	url     databaseURL
	config  *pgxpool.Config
	silence time.Duration
	turns   *semaphore.Weighted
	outage  outage

	mu sync.Mutex
	// pool is open while it has users.
	pool  *pgxpool.Pool
	users int
}

// newDatabase reads the environment and the password file, but does not connect.
func newDatabase(u databaseURL) (*database, error) {
	config, err := pgxpool.ParseConfig(u.with(u.secrets))
	if failure, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		failure.ConnString = u.public(u.study)
	}
	if err != nil {
		return nil, errors.New(err.Error())
	}
	return &database{url: u, config: config, silence: defaultSilence, turns: semaphore.NewWeighted(maxTurns)}, nil
}

// join returns the pool, which stays open until each call has been matched by one of leave.
func (db *database) join() (pool *pgxpool.Pool, err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.users == 0 {
		if db.pool, err = pgxpool.NewWithConfig(context.Background(), db.poolConfig()); err != nil {
			return nil, err
		}
	}
	db.users++
	return db.pool, nil
}

func (db *database) leave() {
	db.mu.Lock()
	defer db.mu.Unlock()
	if db.users--; db.users == 0 {
		db.pool.Close()
	}
}

func (db *database) poolConfig() *pgxpool.Config {
	pool := db.config.Copy()
	// A worker that is busy with a long trial holds no connection.
	pool.MaxConns, pool.MaxConnIdleTime, pool.HealthCheckPeriod = maxConnections, db.silence/10, db.silence/20

	conn, dial := pool.ConnConfig, pool.ConnConfig.DialFunc
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = db.silence / 2
	}
	conn.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		c, err := dial(ctx, network, address)
		return impatientConn{c, db.silence}, err
	}
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "bolab"
	}
	milliseconds := func(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
	maps.Copy(conn.RuntimeParams, map[string]string{
		// The server ends the session of a host that has frozen or vanished, which frees its locks.
		"idle_session_timeout":                milliseconds(db.silence),
		"idle_in_transaction_session_timeout": milliseconds(db.silence),
		"tcp_user_timeout":                    milliseconds(db.silence),
		// Such hosts also drop out of a lock's queue, and a server that is alive always answers in time.
		"lock_timeout":      milliseconds(db.silence / 2),
		"statement_timeout": "0",
		// Whatever the server's defaults, a commit is durable, and a statement sees all that were before it.
		"synchronous_commit":            "on",
		"default_transaction_isolation": "read committed",
	})
	return pool
}

// impatientConn gives up on a server that has vanished without closing the
// connection. It uses timers, as the connection's deadlines belong to pgx.
type impatientConn struct {
	net.Conn
	silence time.Duration
}

func (c impatientConn) Read(p []byte) (int, error)  { return c.watch(c.Conn.Read, p) }
func (c impatientConn) Write(p []byte) (int, error) { return c.watch(c.Conn.Write, p) }

func (c impatientConn) watch(transfer func([]byte) (int, error), p []byte) (int, error) {
	timer := time.AfterFunc(c.silence, func() { c.Close() })
	n, err := transfer(p)
	if !timer.Stop() && err != nil {
		err = fmt.Errorf("the server was silent for %v: %w", c.silence, net.ErrClosed)
	}
	return n, err
}

// keepAlive calls ping often enough to keep the server from taking a session for dead, until stop is called.
func (db *database) keepAlive(ping func()) (stop func()) { return repeat(db.silence/4, ping) }

// repeat calls ping at intervals, until stop is called.
func repeat(interval time.Duration, ping func()) (stop func()) {
	done := make(chan struct{})
	var pinger sync.WaitGroup
	pinger.Go(func() {
		for tick := time.Tick(interval); ; ping() {
			select {
			case <-done:
				return
			case <-tick:
			}
		}
	})
	return func() {
		close(done)
		pinger.Wait()
	}
}

// explain puts pgx's error on one line, with the usual remedy if there is one.
func explain(err error) error {
	advice := ""
	switch code(err) {
	case "28P01":
		advice = "; the password can be in ~/.pgpass, in PGPASSWORD, or in the same URL in " + Variable
	case "3D000":
		advice = "; bolab makes its tables, but the database must exist"
	case "3F000", "42501":
		advice = "; the user needs the right to create tables in the first schema of its search_path, or once they exist to change their rows"
	}
	if !errors.As(err, new(*pgconn.ConnectError)) && advice == "" {
		return err
	}
	// The chain is cut, as it leads to the password, and a missing socket must not pass for a missing study.
	text := strings.Join(slices.Compact(strings.Split(err.Error(), "\n\t")), "; ")
	return errors.New(strings.Replace(text, ":; ", ": ", 1) + advice)
}

// code returns the SQLSTATE of an error from the server, and "" for any other.
func code(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}
