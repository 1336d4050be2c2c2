package runner

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

type broken struct{}

func (broken) Suggest(context.Context, core.History) (core.Proposal, error) {
	return core.Proposal{}, errors.New("division by zero")
}

var plugin = host.Builtin{Name: "test", Components: []sdk.Component{sdk.Optimizer("broken", "Always fails.", broken{})}}

func TestMain(m *testing.M) {
	host.ServeBuiltin(plugin)
	os.Exit(m.Run())
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open opens a study of echo in a folder, with further keys.
func open(t *testing.T, dir, keys string) *study.Study {
	path := filepath.Join(dir, "s.yaml")
	text := "parameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\ncommand: [echo, '{x}']\n"
	check(t, os.WriteFile(path, []byte(text+keys), 0o666))
	file, err := spec.Load(path)
	check(t, err)
	s, err := study.Open(t.Context(), file, store.Location{})
	check(t, err)
	t.Cleanup(func() { s.Close() })
	return s
}

// runStudy runs what open gives, and returns its trials and what it showed.
func runStudy(t *testing.T, dir, keys string) ([]study.Trial, string, error) {
	if _, err := exec.LookPath("echo"); err != nil {
		t.Skip(err)
	}
	s := open(t, dir, keys)
	var shown strings.Builder
	display := NewDisplay(&shown)
	catalog := host.NewCatalog(display, plugin)
	defer catalog.Close()
	adviser, err := study.NewAdviser(t.Context(), s.Spec, catalog)
	check(t, err)
	defer adviser.Close()
	err = Run(t.Context(), s, adviser, Options{Workers: 1, Lease: DefaultLease}, display)
	return s.Trials(), shown.String(), err
}

func TestBrokenMethodDoesNotBurnTheBudget(t *testing.T) {
	trials, shown, err := runStudy(t, t.TempDir(), "budget: 50\nmethod: {optimizer: broken}")
	if err == nil || !strings.Contains(err.Error(), "division by zero") || len(trials) != 2 {
		t.Fatalf("%d trials, and %v", len(trials), err)
	}
	for _, trial := range trials {
		if trial.State != store.Complete || !strings.Contains(trial.Note, "space-filling") || !strings.Contains(shown, trial.Note) {
			t.Errorf("got %+v, and was shown\n%s", trial, shown)
		}
	}
}

func TestRunTakesOverFromASilentMachine(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	s, err := store.Open(t.Context(), store.Location{Path: filepath.Join(dir, "s.db")}, true)
	check(t, err)
	defer s.Close()
	check(t, s.Write(t.Context(), 0, func(store.Snapshot) (store.Change, error) {
		content := store.Content{State: store.Pending, Parameters: `{"x":0.25}`}
		return store.Change{
			Trials: []store.Trial{{Number: 1, Place: 1, Content: content, Origin: store.Suggested, Owner: "far", Started: now}},
			Leases: []store.Lease{{Owner: "far", Process: `{"host": "elsewhere"}`, Renewed: now, Expires: now.Add(700 * time.Millisecond)}},
		}, nil
	}))
	trials, shown, err := runStudy(t, dir, "budget: 1\nmethod: {optimizer: random}")
	if err != nil || len(trials) != 2 || trials[0].State != store.Lost || trials[1].Outcomes["y"] != 0.25 {
		t.Errorf("got %+v, %v after\n%s", trials, err, shown)
	}
}

func TestWatchAllowsForASpaceThatOftenFails(t *testing.T) {
	for history, stopsAt := range map[string]int{
		strings.Repeat("f", 30):                      8,
		"c" + strings.Repeat("f", 30):                1 + 16,
		"fffc" + strings.Repeat("f", 39) + "cffffff": 0,
	} {
		var w watch
		got := 0
		for i := 0; i < len(history) && got == 0; i++ {
			if w.ended(ending{state: map[byte]store.State{'c': store.Complete, 'f': store.Failed}[history[i]]}) != nil {
				got = i + 1
			}
		}
		if got != stopsAt {
			t.Errorf("%s stopped at %d, want %d", history, got, stopsAt)
		}
	}
}

func TestStatus(t *testing.T) {
	w := watch{started: 16, finished: 8, busy: 16 * time.Hour}
	s := status{done: 8, total: 50, standing: "best loss=1 (trial 2)", left: 6 * w.pace(2*time.Hour, 8), at: time.Now()}
	if got, want := s.String(), "8/50, best loss=1 (trial 2), about 12h0m left"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestHeartbeatRenewsTheLease(t *testing.T) {
	s := open(t, t.TempDir(), "")
	const lease = 60 * time.Millisecond
	r := run{Options: Options{Lease: lease}, study: s, owner: study.NewOwner(lease), display: NewDisplay(t.Output())}
	defer r.beat(t.Context())()
	other, err := store.Open(t.Context(), s.Location, true)
	check(t, err)
	defer other.Close()
	began := time.Now()
	for expiries := map[int64]bool{}; len(expiries) < 3; time.Sleep(lease / 6) {
		snapshot, err := other.Read(t.Context(), 0)
		check(t, err)
		for _, l := range snapshot.Leases {
			expiries[l.Expires.UnixMicro()] = true
		}
		if time.Since(began) > time.Minute {
			t.Fatal("the lease is not being renewed")
		}
	}
}
