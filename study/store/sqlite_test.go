package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestSQLite(t *testing.T) {
	testStore(t, func(t *testing.T) locator {
		path := filepath.Join(t.TempDir(), "s.db")
		return func() Location { return Location{Path: path} }
	})
}

func TestSQLiteIsSafeOnNetworkFileSystems(t *testing.T) {
	db := mustOpen(t, Location{Path: filepath.Join(t.TempDir(), "s.db")}).(*file).data
	for pragma, want := range map[string]string{"journal_mode": "persist", "synchronous": "3", "mmap_size": "0"} {
		var got string
		if check(t, now(db, statement{sql: "PRAGMA " + pragma, targets: []any{&got}})); got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "other.db")
	if _, err := Open(t.Context(), Location{Path: path}, false); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing store gave %v", err)
	}
	db, err := connect(path, "_journal_mode=WAL")
	check(t, err)
	err = now(db, statement{sql: `CREATE TABLE trials (id INTEGER)`})
	check(t, errors.Join(err, db.close()))
	before, _ := os.ReadFile(path)
	for _, path := range []string{path, dir} {
		if _, err := Open(t.Context(), Location{Path: path}, true); !errors.Is(err, ErrForeign) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(after, before) {
		t.Error("the database was changed")
	}
}

func TestJournalGoesWithTheLastWriter(t *testing.T) {
	at := Location{Path: filepath.Join(t.TempDir(), "s.db")}
	writer, other := mustOpen(t, at), mustOpen(t, at)
	check(t, write(t, other, Change{Trials: numbered(1)}))
	check(t, writer.Write(t.Context(), 0, func(Snapshot) (Change, error) { return Change{Trials: numbered(2)}, other.Close() }))
	check(t, writer.Close())
	if _, err := os.Stat(at.Path + "-journal"); err == nil || len(read(t, mustOpen(t, at), 0).Trials) != 2 {
		t.Error("the journal is left, or the write is not")
	}
}
