package results

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/bolab-project/bolab/internal/wholefile"
)

// The names in a results folder.
const (
	LockFile    = "lock.json"
	TrialsFile  = "trials.csv"
	TimingsFile = "timings.csv"
	SummaryFile = "summary.csv"
	ReportFile  = "report.html"
	// SourceFile is a copy of the experiment file.
	SourceFile = "experiment.yaml"

	runsFolder = "runs"
	claimFile  = ".busy"
	turnFile   = ".turn"
)

// ErrForeign is wrapped by the error for a folder that this version cannot use.
var ErrForeign = errors.New("cannot be used as a results folder")

// Folder is the path of a results folder.
type Folder string

// Path returns the path of a name in the folder.
func (f Folder) Path(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

// ReadLock returns the folder's lock, or nil if the folder is empty or absent.
// Hidden files do not count.
func (f Folder) ReadLock() (*Lock, error) {
	entries, err := os.ReadDir(string(f))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, f.foreign("%w", err)
	case !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }):
		return nil, nil
	}
	text, err := os.ReadFile(f.Path(LockFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, f.foreign("it holds other files, and no %s", LockFile)
	} else if err != nil {
		return nil, err
	}
	var lock Lock
	switch err := json.Unmarshal(text, &lock); {
	case lock.Format > Format:
		return nil, f.foreign("it has format %d, from a later bolab; this one knows format %d", lock.Format, Format)
	case err != nil || lock.Format < 1:
		return nil, f.foreign("its %s is damaged, or not bolab's", LockFile)
	}
	return &lock, nil
}

func (f Folder) foreign(format string, args ...any) error {
	return fmt.Errorf("%s %w: %w", f, ErrForeign, fmt.Errorf(format, args...))
}

// Claim creates the folder if need be, and keeps other claims out until release
// is called or the process ends. If there is one already, it calls waiting and waits.
func (f Folder) Claim(ctx context.Context, waiting func()) (release func(), err error) {
	return f.lock(ctx, claimFile, false, waiting)
}

// Share is like [Folder.Claim], but does not keep out others who share.
func (f Folder) Share(ctx context.Context, waiting func()) (release func(), err error) {
	return f.lock(ctx, claimFile, true, waiting)
}

// TakeTurn waits until nobody else is changing the files that are made from the runs. It is apart from claims.
func (f Folder) TakeTurn(ctx context.Context) (release func(), err error) {
	return f.lock(ctx, turnFile, false, func() {})
}

func (f Folder) lock(ctx context.Context, name string, shared bool, waiting func()) (release func(), err error) {
	if _, err := f.ReadLock(); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(string(f), 0o777); err != nil {
		return nil, err
	}
	claim := flock.New(f.Path(name), flock.SetPermissions(0o666))
	try, wait := claim.TryLock, claim.TryLockContext
	if shared {
		try, wait = claim.TryRLock, claim.TryRLockContext
	}
	// Some cluster file systems have no locks. Every file is still written whole there.
	if claimed, err := try(); err == nil && !claimed {
		waiting()
		if _, err := wait(ctx, 50*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return func() { _ = claim.Unlock() }, nil
}

// WriteLock makes lock the folder's. It keeps a different earlier one among the
// runs, where it still says what they were.
func (f Folder) WriteLock(lock Lock, earlier *Lock) error {
	if earlier != nil && hash(*earlier) == hash(lock) {
		return nil
	}
	if earlier != nil {
		if err := f.writeLock(filepath.Join(runsFolder, "lock-"+hash(*earlier)+".json"), *earlier); err != nil {
			return err
		}
	}
	if err := f.RemoveViews(); err != nil {
		return err
	}
	return f.writeLock(LockFile, lock)
}

func (f Folder) writeLock(name string, lock Lock) error {
	// A run that a power cut damages is made again, but a lock must survive it.
	return wholefile.Replace(f.Path(name), func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(lock)
	})
}

// RemoveViews removes the files that are made from the lock and the runs, so
// that none outlives a change in those.
func (f Folder) RemoveViews() error {
	for _, name := range []string{TrialsFile, TimingsFile, SummaryFile, ReportFile} {
		if err := os.Remove(f.Path(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Write replaces a file in the folder. Nobody ever sees a part of it.
func (f Folder) Write(name string, content func(io.Writer) error) error {
	return wholefile.ReplaceUnsynced(f.Path(name), content)
}

// WriteBytes is like [Folder.Write], for content that is at hand.
func (f Folder) WriteBytes(name string, content []byte) error {
	return f.Write(name, wholefile.Bytes(content))
}
