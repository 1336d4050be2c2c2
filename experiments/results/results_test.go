package results

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRunsKeepEveryBit(t *testing.T) {
	series := Series{"=m", "a,b", "id"}
	lock := Lock{Seeds: Seeds{Count: 1}, Series: []Series{series}}
	folder := Folder(t.TempDir())
	r, err := folder.Load(t.Context(), lock)
	check(t, err)
	run := &Run{Format: Format, Names: series, Ending: Exhausted, Trials: []Trial{{Round: 1, Cost: 1, Failure: "no", Best: None(), Regret: None()}}}
	for _, x := range []float64{math.Nextafter(0.3, 1), 5e-324, -1e308} {
		run.Trials = append(run.Trials, Trial{Round: 2, Cost: 1, Value: []float64{x}, Observed: []float64{-x}, Best: Number(x), Regret: None()})
	}
	check(t, r.Add(run))
	r, err = folder.Load(t.Context(), lock)
	check(t, err)
	var got strings.Builder
	check(t, r.WriteTrials(&got))
	const want = `method,problem,seed,evaluation,value,best,regret,observed,feasible,state,round,cost
'=m,"a,b",0,1,,,,,,failed,1,1
'=m,"a,b",0,2,0.30000000000000004,0.30000000000000004,,-0.30000000000000004,true,complete,2,1
'=m,"a,b",0,3,5e-324,5e-324,,-5e-324,true,complete,2,1
'=m,"a,b",0,4,-1e+308,-1e+308,,1e+308,true,complete,2,1
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestFailedWriteChangesNothing(t *testing.T) {
	folder := Folder(t.TempDir())
	check(t, os.WriteFile(folder.Path("a"), []byte("old"), 0o666))
	err := folder.Write("a", func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return io.ErrShortWrite
	})
	text, _ := os.ReadFile(folder.Path("a"))
	if entries, _ := os.ReadDir(string(folder)); !errors.Is(err, io.ErrShortWrite) || string(text) != "old" || len(entries) != 1 {
		t.Errorf("got %v, %q and the files %v", err, text, entries)
	}
}

func TestNewLockKeepsTheOldAndRemovesItsViews(t *testing.T) {
	folder := Folder(t.TempDir())
	old := Lock{Format: Format, Name: "old", Methods: []Method{{Name: "m", Record: json.RawMessage(`{"a":1}`)}}}
	check(t, folder.WriteLock(old, nil))
	check(t, os.WriteFile(folder.Path(ReportFile), nil, 0o666))
	earlier, err := folder.ReadLock()
	check(t, err)

	check(t, folder.WriteLock(old, earlier))
	if _, err := os.Stat(folder.Path(ReportFile)); err != nil || old.Changes(*earlier) != nil {
		t.Errorf("the same lock counted as a change: %v, %v", err, old.Changes(*earlier))
	}
	upgraded := old
	upgraded.Build.Algorithms = "other"
	check(t, folder.WriteLock(upgraded, earlier))
	kept, _ := filepath.Glob(folder.Path(runsFolder, "lock-*.json"))
	if _, err := os.Stat(folder.Path(ReportFile)); err == nil || len(kept) != 1 {
		t.Errorf("the report is still there, or the earlier locks are %v", kept)
	}
	if got := upgraded.Changes(old); !slices.Equal(got, []string{"the code of bolab's algorithms"}) || upgraded.Spec(Method{}, Problem{}).ID() == old.Spec(Method{}, Problem{}).ID() {
		t.Errorf("an upgrade changed only %q", got)
	}
}

func TestSecondClaimWaits(t *testing.T) {
	folder := Folder(filepath.Join(t.TempDir(), "new"))
	release, err := folder.Claim(t.Context(), func() { t.Error("the first claim waited") })
	check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := folder.Claim(ctx, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("a second claim gave %v", err)
	}
	release, err = folder.Claim(t.Context(), release)
	check(t, err)
	release()
}
