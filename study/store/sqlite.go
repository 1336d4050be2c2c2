package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Options of the two connections. The store keeps SQLite's rollback journal,
// as WAL needs shared memory and so is unsafe on a network file system. EXTRA
// also syncs the folder, without which a power cut can undo a commit.
const (
	storeOptions = "_txlock=immediate&_busy_timeout=600000&_synchronous=EXTRA&_pragma=fullfsync(1)&_error_rc=1"
	turnOptions  = "_txlock=immediate&_busy_timeout=50&_journal_mode=OFF&_error_rc=1"
)

// file is a store in an SQLite file.
type file struct {
	path    string
	version int
	db      *sql.DB
	// turn is an empty database beside the store, whose write lock is the turn.
	turn *sql.DB
}

// Open opens the store at a path, and brings an older schema up to date. If
// there is none it makes one, or without create returns an error that wraps [fs.ErrNotExist].
func Open(path string, create bool) (Store, error) {
	if scheme, _, ok := strings.Cut(path, "://"); ok {
		return nil, fmt.Errorf("%s://...: %w: a store is an SQLite file, given by its path", scheme, ErrForeign)
	}
	f, err := openFile(path, create, migrations)
	if err != nil {
		return nil, fmt.Errorf("store %s: %w", path, err)
	}
	return f, nil
}

func openFile(path string, create bool, steps []migration) (*file, error) {
	switch info, err := os.Stat(path); {
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%w: it is a folder", ErrForeign)
	case err != nil && (!create || !errors.Is(err, fs.ErrNotExist)):
		return nil, errors.Unwrap(err)
	case err != nil:
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return nil, err
		}
	}
	f := &file{path: path, version: len(steps)}
	var err error
	if f.db, err = connect(path, storeOptions); err != nil {
		return nil, err
	}
	if err = f.prepare(create, steps); hasCode(err, sqlite3.SQLITE_NOTADB) {
		err = fmt.Errorf("%w: it is not an SQLite file; choose another with --store", ErrForeign)
	}
	// Every name of the store must lead to the same lock.
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		f.turn, err = connect(path+"-lock", turnOptions)
	}
	if err != nil {
		return nil, errors.Join(err, f.db.Close())
	}
	return f, nil
}

// connect returns a database that opens its file when it is first used.
func connect(path, options string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return db, nil
}

// prepare migrates the schema, and takes the write lock only if there is a need.
func (f *file) prepare(create bool, steps []migration) error {
	var version int
	look := func(tx *sql.Tx) (err error) {
		if version, err = schemaVersion(tx); err != nil {
			return err
		}
		return checkVersion(version, len(steps))
	}
	if err := f.transact(context.Background(), true, look); err != nil || version == len(steps) {
		return err
	}
	if version == 0 && !create {
		return fs.ErrNotExist
	}
	return f.transact(context.Background(), false, func(tx *sql.Tx) error {
		if err := look(tx); err != nil {
			return err
		}
		return migrate(tx, version, steps)
	})
}

// schemaVersion returns 0 for an empty database.
func schemaVersion(tx *sql.Tx) (version int, err error) {
	var all, ours int
	err = tx.QueryRow(`SELECT count(*), count(*) FILTER (WHERE name = 'bolab_schema') FROM sqlite_master`).Scan(&all, &ours)
	if err != nil || all == 0 {
		return 0, err
	}
	if ours > 0 {
		err = tx.QueryRow(`SELECT version FROM bolab_schema`).Scan(&version)
	}
	if err == nil && version < 1 {
		err = fmt.Errorf("%w: it is another program's database; choose another with --store", ErrForeign)
	}
	return version, err
}

// transact runs work in a transaction. Once that has begun, ctx does not end
// it, so an error always means that nothing was written.
func (f *file) transact(ctx context.Context, readOnly bool, work func(*sql.Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	tx, err := f.db.BeginTx(context.WithoutCancel(ctx), &sql.TxOptions{ReadOnly: readOnly})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // nothing after a commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (f *file) snapshot(tx *sql.Tx, since int64) (Snapshot, error) {
	s, err := readSnapshot(tx, f.version, since)
	s.Now = time.UnixMicro(time.Now().UnixMicro())
	return s, err
}

func (f *file) Read(ctx context.Context, since int64) (s Snapshot, err error) {
	err = f.transact(ctx, true, func(tx *sql.Tx) error {
		s, err = f.snapshot(tx, since)
		return err
	})
	return s, f.describe(err)
}

func (f *file) Write(ctx context.Context, since int64, decide func(Snapshot) (Change, error)) error {
	var refusal error
	err := f.transact(ctx, false, func(tx *sql.Tx) error {
		s, err := f.snapshot(tx, since)
		if err != nil {
			return err
		}
		var change Change
		if change, refusal = decide(s); refusal != nil || change.IsEmpty() {
			return refusal
		}
		return writeChange(tx, s.Revision+1, change)
	})
	if refusal != nil {
		return refusal
	}
	return f.describe(err)
}

func (f *file) TakeTurn(ctx context.Context) (func(), error) {
	for ctx.Err() == nil {
		// The connection waits only briefly, so that ctx is heeded.
		tx, err := f.turn.Begin()
		if err == nil {
			return func() { _ = tx.Rollback() }, nil
		}
		if !hasCode(err, sqlite3.SQLITE_BUSY) {
			return nil, f.describe(fmt.Errorf("its lock file: %w", err))
		}
	}
	return nil, ctx.Err()
}

func (f *file) Close() error { return errors.Join(f.db.Close(), f.turn.Close()) }

func (f *file) describe(err error) error {
	switch {
	case err == nil:
		return nil
	case hasCode(err, sqlite3.SQLITE_IOERR):
		return fmt.Errorf("store %s: %w; is the disk or your quota full?", f.path, err)
	}
	return fmt.Errorf("store %s: %w", f.path, err)
}

// hasCode reports whether err is SQLite's, with the given primary result code.
func hasCode(err error, code int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && failure.Code()&0xff == code
}
