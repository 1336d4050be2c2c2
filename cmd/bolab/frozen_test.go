package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bolab-project/bolab/internal/pgtest"
	"github.com/bolab-project/bolab/study/store"
)

// The scripts in testdata/frozen use what the first release wrote or ran. What they expect
// may follow a change in how bolab prints things, but the fixtures themselves never change.

func TestFrozenScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "frozen", frozenCommands(func(ts *testscript.TestScript) {
		ts.Check(os.WriteFile(ts.MkAbs("lab.db"), []byte(ts.ReadFile("lab.sqlite")), 0o666))
		ts.Setenv("STORE", "lab.db")
	}))
}

func TestFrozenPostgreSQL(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	testscript.Run(t, testscript.Params{
		Files: []string{"testdata/frozen/schema1.txtar", "testdata/frozen/schema1_run.txtar"},
		Cmds: frozenCommands(func(ts *testscript.TestScript) {
			url := server.NewDatabase(t)
			server.Query(t, url, ts.ReadFile("postgres.sql"))
			ts.Setenv(store.Variable, url)
			ts.Setenv("STORE", store.WithoutPassword(url)+"&study=lab")
		}),
	})
}

// frozenCommands returns the scripts' commands, given a way to put the thawed store to use.
func frozenCommands(install func(*testscript.TestScript)) map[string]func(*testscript.TestScript, bool, []string) {
	return map[string]func(*testscript.TestScript, bool, []string){
		"exits": studyExits, "snapshot": frozenSnapshot,
		// "thaw FIXTURE FOLDER" copies a folder of the repository.
		"thaw": func(ts *testscript.TestScript, _ bool, args []string) {
			ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(filepath.Join("../..", args[0]))))
		},
		// "revert FOLDER" puts the one earlier lock of a results folder back in force.
		"revert": func(ts *testscript.TestScript, _ bool, args []string) {
			locks, _ := filepath.Glob(ts.MkAbs(args[0] + "/runs/lock-*.json"))
			ts.Check(os.WriteFile(ts.MkAbs(args[0]+"/lock.json"), []byte(ts.ReadFile(locks[0])), 0o666))
		},
		"usestore": func(ts *testscript.TestScript, _ bool, _ []string) { install(ts) },
		"usego": func(ts *testscript.TestScript, _ bool, _ []string) {
			pluginUseGo(ts.Setenv, ts.Getenv("WORK"), ts.Check)
		},
		// "attempt PROGRAM ARG..." is like exec, but the exit status may also be 1.
		"attempt": func(ts *testscript.TestScript, _ bool, args []string) {
			err := ts.Exec(args[0], args[1:]...)
			if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
				ts.Check(err)
			}
		},
	}
}

// frozenSnapshot is "snapshot": it prints what the store of lab.yaml holds and no command shows.
func frozenSnapshot(ts *testscript.TestScript, _ bool, _ []string) {
	location, err := store.Locate("", ts.Getenv(store.Variable))
	ts.Check(err)
	if location.IsShared() {
		location.Study = "lab"
	} else {
		location.Path = ts.MkAbs("lab.db")
	}
	s, err := store.Open(context.Background(), location, false)
	ts.Check(err)
	defer s.Close()
	whole, err := s.Read(context.Background(), 0)
	ts.Check(err)

	out, h := ts.Stdout(), whole.Header
	fmt.Fprintf(out, "seed %d, goals %v, method %s, state %.8x\n", *h.Seed, h.Goals, h.Method, sha256.Sum256(h.MethodState))
	for _, lease := range whole.Leases {
		fmt.Fprintln(out, "lease", lease.Owner, lease.Process, lease.Renewed.UnixMicro())
	}
	for _, t := range whole.Trials {
		fmt.Fprintf(out, "%d %s %s, place %d, rerun %d, owner %q, from %d to %d, keys %d %d\n", t.Number, t.State, t.Origin,
			t.Place, t.Rerun, t.Owner, max(t.Started.UnixMicro(), 0), max(t.Ended.UnixMicro(), 0), t.AddKey, t.AskKey)
	}
}
