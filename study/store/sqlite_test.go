package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func fileOpener(t *testing.T, path string) opener {
	return func() Store {
		s, err := Open(path, true)
		check(t, err)
		t.Cleanup(func() { check(t, s.Close()) })
		return s
	}
}

func TestSQLite(t *testing.T) {
	testStore(t, func(t *testing.T) opener { return fileOpener(t, filepath.Join(t.TempDir(), "s.db")) })
}

func TestSQLiteIsSafeOnNetworkFileSystems(t *testing.T) {
	db := fileOpener(t, filepath.Join(t.TempDir(), "s.db"))().(*file).db
	for pragma, want := range map[string]string{"journal_mode": "delete", "synchronous": "3", "mmap_size": "0"} {
		var got string
		if check(t, db.QueryRow("PRAGMA "+pragma).Scan(&got)); got != want {
			t.Errorf("%s is %s, want %s", pragma, got, want)
		}
	}
}

func TestMigration(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.db")
	old := fileOpener(t, path)()
	check(t, write(t, old, Change{Trials: []Trial{{Number: 1}}}))
	extend := `UPDATE trials SET note = note || 'migrated'`

	// A migration that fails halfway leaves no trace.
	if _, err := openFile(path, false, slices.Concat(migrations, []migration{{extend}, {`not SQL`}})); err == nil {
		t.Fatal("a broken migration passed")
	}
	if got := read(t, old, 0).Trials[0].Note; got != "" {
		t.Fatalf("the note is %q", got)
	}

	for range 2 {
		newer, err := openFile(path, false, slices.Concat(migrations, []migration{{extend}}))
		check(t, err)
		if got := read(t, newer, 0).Trials[0].Note; got != "migrated" {
			t.Errorf("the note is %q", got)
		}
		check(t, newer.Close())
	}

	if _, err := Open(path, true); !errors.Is(err, ErrForeign) {
		t.Errorf("opening a newer store gave %v", err)
	}
	if err := write(t, old, Change{Trials: []Trial{{Number: 2}}}); !errors.Is(err, ErrForeign) {
		t.Errorf("writing to a store that has become newer gave %v", err)
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "other.db")
	if _, err := Open(path, false); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing store gave %v", err)
	}
	db, err := connect(path, "")
	check(t, err)
	_, err = db.Exec(`CREATE TABLE trials (id INTEGER)`)
	check(t, errors.Join(err, db.Close()))
	before, _ := os.ReadFile(path)
	for _, path := range []string{path, dir} {
		if _, err := Open(path, true); !errors.Is(err, ErrForeign) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(after, before) {
		t.Error("the database was changed")
	}
}
