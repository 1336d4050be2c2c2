package results

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// The folders in testdata/format1 must never be made again. The tests of cmd/bolab run the commands on them.
func TestFormat1IsReadWhole(t *testing.T) {
	for name, want := range map[string]int{"batches": 12, "workers": 12} {
		folder := Folder(filepath.Join("testdata", "format1", name))
		lock, err := folder.ReadLock()
		check(t, err)
		checkNothingDropped(t, folder.Path(LockFile), lock)
		read := 0
		for _, series := range lock.Series {
			for k := range lock.Seeds.Count {
				run, err := folder.ReadRun(series.ID, lock.Seeds.From+k)
				check(t, err)
				checkNothingDropped(t, folder.RunPath(series.ID, run.Seed), run)
				if read++; run.Spec.ID() != series.ID {
					t.Errorf("%v now has the ID %s", series, run.Spec.ID())
				}
			}
		}
		if read != want {
			t.Errorf("%s has %d runs, want %d", name, read, want)
		}
	}
}

// checkNothingDropped fails unless writing what was read from a file gives the same JSON, as a merge must.
func checkNothingDropped(t *testing.T, path string, read any) {
	t.Helper()
	stored, err := os.ReadFile(path)
	check(t, err)
	written, err := json.Marshal(read)
	check(t, err)
	var want, got any
	check(t, errors.Join(json.Unmarshal(stored, &want), json.Unmarshal(written, &got)))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s was read as\n%s", path, written)
	}
}
