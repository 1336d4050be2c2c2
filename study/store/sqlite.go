package store

import (
	"cmp"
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
	storeOptions    = "_busy_timeout=500&_synchronous=EXTRA&_pragma=journal_size_limit(1048576)&_pragma=fullfsync(1)&_error_rc=1"
	turnOptions     = "_busy_timeout=50&_journal_mode=OFF&_error_rc=1"
	volatileOptions = "_busy_timeout=500&_synchronous=OFF&_error_rc=1"
)

var sqliteDialect = dialect{
	census: `SELECT count(*), count(*) FILTER (WHERE name = 'bolab_schema') FROM sqlite_master`,
	lock:   []string{`BEGIN IMMEDIATE`},
}

// file is a store in an SQLite file.
type file struct {
	tables
	location Location
	// opened tells the file from another that has taken its name.
	opened fs.FileInfo

	mu   sync.Mutex
	data *fileSession

	// turn is an empty database beside the store, whose write lock is the turn.
	turn     *fileSession
	turnPath string
	// asking is held by whoever uses turn. It guards passedOver, which reports that the last turn was taken from a silent holder.
	asking     *semaphore.Weighted
	passedOver bool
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
	f := &file{location: l, tables: tables{version: len(steps)}, asking: semaphore.NewWeighted(1)}
	// A commit need not wait for the times of files. Where this fails, it does.
	_, _ = sqlite.Fdatasync(true)
	var err error
	if f.data, err = connect(path, options); err != nil {
		return nil, err
	}
	f.data.persist = f.whileLocked
	transactions.RLock()
	defer transactions.RUnlock()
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
		f.opened, err = os.Stat(path)
	}
	if f.turnPath = path + "-lock"; err == nil {
		f.turn, err = connect(f.turnPath, turnOptions)
	}
	if err != nil {
		return nil, errors.Join(cause(err), f.data.close())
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
	// SQLite would go on with a file that has lost its name, and use the journal of one that has taken it.
	if err := f.checkPlace(); err != nil {
		return f.describe(err)
	}
	transactions.RLock()
	defer transactions.RUnlock()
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

func (f *file) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.checkPlace() == nil {
		// This removes the journal, unless somebody else is writing.
		f.data.persist = nil
		execute(f.data, `PRAGMA busy_timeout = 0`)
		_ = now(f.data, statement{sql: `PRAGMA journal_mode = DELETE`})
	}
	return errors.Join(f.data.close(), f.turn.close())
}

// checkPlace returns an error if the store's path no longer leads to what was opened.
func (f *file) checkPlace() error {
	switch info, err := os.Stat(f.location.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return gone("deleted or moved")
	case info == nil: // SQLite will say why, if it matters
	case !os.SameFile(info, f.opened):
		return gone("replaced by another file")
	case info.Size() == 0:
		return gone("emptied")
	}
	return nil
}

func (f *file) describe(err error) error {
	if err == nil {
		return nil
	}
	if hasCode(err, sqlite3.SQLITE_NOTADB) {
		err = gone("overwritten")
	}
	return fmt.Errorf("store %s: %w", f.location, cmp.Or(f.checkPlace(), cause(err)))
}

// cause returns what lies behind one of SQLite's errors, as far as that is known.
func cause(err error) error {
	switch {
	case lacksLocks(err):
		return errNoLocks
	case hasCode(err, sqlite3.SQLITE_IOERR):
		return fmt.Errorf("%w; is the disk or your quota full?", err)
	}
	return err
}

// extendedCode returns the result code of an error of SQLite's, and 0 for any other.
func extendedCode(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return 0
}

// hasCode reports whether err is SQLite's, with the given primary result code.
func hasCode(err error, code int) bool { return extendedCode(err)&0xff == code }
