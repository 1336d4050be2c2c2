package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bolab-project/bolab/internal/pgtest"
	"github.com/bolab-project/bolab/study/store"
)

// runOnPostgreSQL runs scripts, each with a new database in BOLAB_STORE.
func runOnPostgreSQL(t *testing.T, server *pgtest.Server, scripts ...string) {
	testscript.Run(t, testscript.Params{
		Files: scripts,
		Setup: func(env *testscript.Env) error {
			url := server.NewDatabase(t)
			env.Setenv(store.Variable, url)
			env.Setenv("URL", store.WithoutPassword(url))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": studyExits, "secretless": studySecretless,
			"password": func(ts *testscript.TestScript, _ bool, args []string) { ts.Setenv(args[0], pgtest.Password) },
			"server": func(_ *testscript.TestScript, _ bool, args []string) {
				if args[0] == "stop" {
					server.Stop(pgtest.Immediate)
				} else {
					server.Resume()
				}
			},
		},
	})
}

// studySecretless is "secretless": the password is in no file, and not in the last command's output.
func studySecretless(ts *testscript.TestScript, _ bool, _ []string) {
	look := func(name string) {
		if strings.Contains(name+ts.ReadFile(name), pgtest.Secret) {
			ts.Fatalf("the password is in %s", name)
		}
	}
	look("stdout")
	look("stderr")
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(".")), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			look(path)
		}
		return err
	}))
}

func TestPostgreSQLScripts(t *testing.T) {
	t.Parallel()
	scripts, _ := filepath.Glob("testdata/postgres/*.txtar")
	// These hold for any store.
	for _, name := range strings.Fields("candidates cost edited_command edits expressions import sheet slips stop tell values") {
		scripts = append(scripts, "testdata/study/"+name+".txtar")
	}
	runOnPostgreSQL(t, pgtest.Start(t), scripts...)
}

func TestPostgreSQLOutage(t *testing.T) {
	t.Parallel()
	runOnPostgreSQL(t, pgtest.Start(t), "testdata/postgres/alone/outage.txtar")
}

// TestPostgreSQLCopyGoesOnAlike moves a study that has no seed of its own into the database and out again.
func TestPostgreSQLCopyGoesOnAlike(t *testing.T) {
	t.Parallel()
	url := pgtest.Start(t).NewDatabase(t)
	f := newStudyFolder(t, strings.Replace(fmt.Sprintf(studyBranin, 18), "seed: 3", "", 1))
	f.do("run", "--budget=10")
	f.do("tell", 2, 100, "--amend", "--note=corrected")
	f.do("copy", "--to", url)
	f.do("run", "--budget=14", "--store", url)
	f.do("copy", "--store", url, "--to=back.db")
	f.do("run", "--store=back.db")
	f.do("run")
	for _, arguments := range [][]any{{"--format=json"}, {"--format=json", "--history"}} {
		want, _ := f.do("trials", arguments...)
		if got, _ := f.do("trials", append(arguments, "--store=back.db")...); got != want || !strings.Contains(got, "corrected") {
			t.Errorf("the copy has\n%s\nand the original\n%s", got, want)
		}
	}
}
