package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"golang.org/x/sync/semaphore"
)

var postgresDialect = dialect{
	census: `SELECT count(*), count(*) FROM pg_tables WHERE tablename = 'bolab_schema' AND schemaname = ANY (current_schemas(false))`,
	// The key spells bolab.
	lock: []string{`BEGIN`, `SELECT pg_advisory_xact_lock(x'626f6c6162'::bigint)`},
}

// ErrInDoubt is wrapped by the error for a write that may have been made all the same.
var ErrInDoubt = errors.New("the database was lost before it confirmed the change, which it may or may not have stored")

// postgres is a store in a PostgreSQL database.
type postgres struct {
	tables
	location Location
	pool     *pgxpool.Pool

	// writing lets one write at a time use the receipt of writer, which is 0 until there may be one.
	writing sync.Mutex
	writer  int64
	closed  bool

	// asking is held by whoever has the turn, or waits for it.
	asking *semaphore.Weighted
	// mu is held during each transaction. It guards held, the connection that has the turn, if there is one.
	mu   sync.Mutex
	held *pgxpool.Conn
}

// newID returns a positive number that nobody else has.
func newID() int64 { return 1 + rand.Int64N(math.MaxInt64) }

func openPostgres(ctx context.Context, l Location, create bool, steps []migration) (p *postgres, err error) {
	if err := l.Check(); err != nil {
		return nil, err
	}
	p = &postgres{location: l, tables: tables{version: len(steps)}, asking: semaphore.NewWeighted(1)}
	if p.pool, err = l.database.join(); err != nil {
		return nil, err
	}
	err = p.transact(ctx, func(s *serverSession) (err error) {
		if err = postgresDialect.prepare(s, steps, create); err == nil {
			// The id is also the key of the turn's lock, and tells the study from a later one of its name.
			p.study, err = findStudy(s, l.Study, create, newID())
		}
		return err
	})
	if err != nil {
		l.database.leave()
		return nil, err
	}
	return p, nil
}

// transact runs work, again whenever it loses its connection, and undoes what it does not commit.
func (p *postgres) transact(ctx context.Context, work func(*serverSession) error) error {
	return p.location.persist(ctx, func() error { return p.ifDropped(p.attempt(ctx, work)) })
}

// ifDropped names the cause of an error that comes of dropping the database or the tables of an open store.
func (p *postgres) ifDropped(err error) error {
	const noDatabase, noTable = "3D000", "42P01"
	if p.study != 0 && (code(err) == noDatabase || code(err) == noTable) {
		return gone("dropped")
	}
	return err
}

// attempt prefers the connection that has the turn, so that its holder
// can finish even if those who are waiting have taken all that the server has.
func (p *postgres) attempt(ctx context.Context, work func(*serverSession) error) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	conn := p.held
	if conn == nil || conn.Conn().IsClosed() {
		if conn, err = p.pool.Acquire(ctx); err != nil {
			return err
		}
		defer conn.Release()
	}
	s := &serverSession{ctx: ctx, conn: conn.Conn()}
	defer s.tidy()
	return work(s)
}

// snapshot is like read, and adds the time.
func (p *postgres) snapshot(s session, wanted selection, further ...statement) (Snapshot, error) {
	var now, started time.Time
	clock := statement{sql: `SELECT clock_timestamp(), pg_postmaster_start_time()`, targets: []any{&now, &started}}
	snapshot, err := p.read(s, wanted, append([]statement{clock}, further...)...)
	snapshot.Now = now
	p.location.database.outage.excuse(snapshot, started)
	return snapshot, err
}

func (p *postgres) Read(ctx context.Context, since int64) (snapshot Snapshot, err error) {
	err = p.transact(ctx, func(s *serverSession) (err error) {
		execute(s, `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`)
		snapshot, err = p.snapshot(s, selection{since: since}, statement{sql: `COMMIT`})
		return err
	})
	return snapshot, p.describe(err)
}

func (p *postgres) Write(ctx context.Context, since int64, decide func(Snapshot) (Change, error)) error {
	return p.change(ctx, selection{since: since}, decide)
}

func (p *postgres) WriteFew(ctx context.Context, numbers []int, decide func(Snapshot) (Change, error)) error {
	return p.change(ctx, selection{few: true, numbers: numbers}, decide)
}

func (p *postgres) change(ctx context.Context, wanted selection, decide func(Snapshot) (Change, error)) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	w := &serverWrite{postgres: p, wanted: wanted, decide: decide}
	switch err := p.transact(ctx, w.try); {
	case err == nil:
		return w.refusal
	case w.unconfirmed > 0:
		return p.describe(fmt.Errorf("%w: %w", ErrInDoubt, err))
	default:
		return p.describe(err)
	}
}

// serverWrite is one call of Write, through all its attempts.
type serverWrite struct {
	*postgres
	wanted  selection
	decide  func(Snapshot) (Change, error)
	refusal error
	// unconfirmed is the revision that an attempt may have committed, or 0.
	unconfirmed int64
}

func (w *serverWrite) try(s *serverSession) error {
	execute(s, `BEGIN`)
	// This also waits for the end of an earlier attempt that the server has yet to give up.
	execute(s, `SELECT FROM bolab_studies WHERE id = $1 FOR NO KEY UPDATE`, w.study)
	if done, err := w.settle(s); done || err != nil {
		return err
	}
	snapshot, err := w.snapshot(s, w.wanted)
	if err != nil {
		return err
	}
	change := w.think(s, snapshot)
	if change.IsEmpty() {
		return nil
	}
	if w.writer == 0 {
		w.writer = newID()
	}
	revision := snapshot.Revision + 1
	s.ctx = context.WithoutCancel(s.ctx) // or a commit would be in doubt for no good reason
	execute(s, `INSERT INTO bolab_receipts VALUES ($1, $2, $3) ON CONFLICT (study, writer) DO UPDATE SET revision = $3`, w.study, w.writer, revision)
	if err = w.write(s, revision, change); err != nil && s.conn.IsClosed() {
		w.unconfirmed = revision
	}
	return err
}

// settle reports whether an unconfirmed attempt was committed.
func (w *serverWrite) settle(s session) (done bool, err error) {
	if w.unconfirmed == 0 {
		return false, nil
	}
	var last int64
	err = now(s, statement{sql: `SELECT revision FROM bolab_receipts WHERE study = $1 AND writer = $2`, arguments: []any{w.study, w.writer}, targets: []any{&last}})
	if err == nil {
		done, w.unconfirmed = last == w.unconfirmed, 0
	}
	return done, err
}

// think calls decide, which may take its time over a large import. A refusal changes nothing.
func (w *serverWrite) think(s *serverSession, snapshot Snapshot) (change Change) {
	defer w.location.database.keepAlive(func() { _ = s.conn.Ping(context.Background()) })()
	w.wanted.since = snapshot.Revision
	if change, w.refusal = w.decide(snapshot); w.refusal != nil {
		return Change{}
	}
	return change
}

func (p *postgres) Close() error {
	p.writing.Lock()
	defer p.writing.Unlock()
	db := p.location.database
	if p.closed {
		return nil
	}
	p.closed = true
	if p.writer != 0 && !db.outage.isOn() {
		// A receipt that is left behind does no harm.
		_ = p.attempt(context.Background(), func(s *serverSession) error {
			return now(s, statement{sql: `DELETE FROM bolab_receipts WHERE study = $1 AND writer = $2`, arguments: []any{p.study, p.writer}})
		})
	}
	db.leave()
	return nil
}

func (p *postgres) describe(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("store %s: %w", p.location, err)
}
