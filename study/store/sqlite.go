package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Options of the two connections. The store keeps SQLite's rollback journal,
// as WAL needs shared memory and so is unsafe on a network file system. EXTRA
// also syncs the folder, without which a power cut can undo a commit.
const (
	storeOptions    = "_busy_timeout=600000&_synchronous=EXTRA&_pragma=journal_size_limit(1048576)&_pragma=fullfsync(1)&_error_rc=1"
	turnOptions     = "_busy_timeout=50&_journal_mode=OFF&_error_rc=1"
	volatileOptions = "_busy_timeout=600000&_synchronous=OFF&_error_rc=1"
)

var sqliteDialect = dialect{
	census: `SELECT count(*), count(*) FILTER (WHERE name = 'bolab_schema') FROM sqlite_master`,
	lock:   []string{`BEGIN IMMEDIATE`},
}

// file is a store in an SQLite file.
type file struct {
	tables
	path string

	mu   sync.Mutex
	data *fileSession

	// turn is an empty database beside the store, whose write lock is the turn.
	turn *fileSession
	// asking is held by whoever uses turn.
	asking *semaphore.Weighted
}

func openFile(l Location, create bool, steps []migration) (*file, error) {
	// PERSIST leaves the journal's file in place, so that a commit does not change the folder.
	path, options, journal := l.Path, storeOptions, "PERSIST"
	if l.Volatile {
		options, journal = volatileOptions, "MEMORY"
	}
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
	f := &file{path: path, tables: tables{version: len(steps)}, asking: semaphore.NewWeighted(1)}
	// A commit need not wait for the times of files. Where this fails, it does.
	_, _ = sqlite.Fdatasync(true)
	var err error
	if f.data, err = connect(path, options); err != nil {
		return nil, err
	}
	if err = sqliteDialect.prepare(f.data, steps, create); hasCode(err, sqlite3.SQLITE_NOTADB) {
		err = fmt.Errorf("%w: it is not an SQLite file; choose another with --store", ErrForeign)
	}
	if err == nil {
		f.study, err = findStudy(f.data, "", create, 1)
	}
	// Any sooner, this could change another program's database.
	if err == nil {
		// A study is seldom read whole, so only the pages that writes touch are worth caching.
		execute(f.data, `PRAGMA cache_size = 16`)
		execute(f.data, `PRAGMA cache_spill = OFF`)
		err = now(f.data, statement{sql: `PRAGMA journal_mode = ` + journal})
	}
	// Every name of the store must lead to the same lock.
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		f.turn, err = connect(path+"-lock", turnOptions)
	}
	if err != nil {
		return nil, errors.Join(err, f.data.close())
	}
	return f, nil
}

// transact shows work a snapshot within a transaction, and undoes what it does not commit. Once that
// has begun, ctx does not end it, so an error always means that nothing was written.
func (f *file) transact(ctx context.Context, begin string, wanted selection, work func(Snapshot) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.data.rollBack()
	execute(f.data, begin)
	snapshot, err := f.read(f.data, wanted)
	if err != nil {
		return f.describe(err)
	}
	snapshot.Now = time.UnixMicro(time.Now().UnixMicro())
	return work(snapshot)
}

func (f *file) Read(ctx context.Context, since int64) (s Snapshot, err error) {
	err = f.transact(ctx, `BEGIN`, selection{since: since}, func(snapshot Snapshot) error {
		s = snapshot
		return nil
	})
	return s, err
}

func (f *file) Write(ctx context.Context, since int64, decide func(Snapshot) (Change, error)) error {
	return f.change(ctx, selection{since: since}, decide)
}

func (f *file) WriteFew(ctx context.Context, numbers []int, decide func(Snapshot) (Change, error)) error {
	return f.change(ctx, selection{few: true, numbers: numbers}, decide)
}

func (f *file) change(ctx context.Context, wanted selection, decide func(Snapshot) (Change, error)) error {
	return f.transact(ctx, `BEGIN IMMEDIATE`, wanted, func(s Snapshot) error {
		change, err := decide(s)
		if err != nil || change.IsEmpty() {
			return err
		}
		return f.describe(f.write(f.data, s.Revision+1, change))
	})
}

func (f *file) TakeTurn(ctx context.Context) (func(), error) {
	if err := f.asking.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		// The connection waits only briefly, so that ctx is heeded.
		err := now(f.turn, statement{sql: `BEGIN IMMEDIATE`})
		if err == nil {
			return func() {
				f.turn.rollBack()
				f.asking.Release(1)
			}, nil
		}
		if !hasCode(err, sqlite3.SQLITE_BUSY) {
			f.asking.Release(1)
			return nil, f.describe(fmt.Errorf("its lock file: %w", err))
		}
	}
	f.asking.Release(1)
	return nil, ctx.Err()
}

func (f *file) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	// This removes the journal, unless somebody else is writing.
	execute(f.data, `PRAGMA busy_timeout = 0`)
	_ = now(f.data, statement{sql: `PRAGMA journal_mode = DELETE`})
	return errors.Join(f.data.close(), f.turn.close())
}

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
