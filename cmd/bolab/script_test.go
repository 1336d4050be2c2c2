package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bolab": main})
}

// runScripts runs the scripts in a folder of testdata, with the repository's root in $REPO.
func runScripts(t *testing.T, folder string, commands map[string]func(*testscript.TestScript, bool, []string)) {
	t.Helper()
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", folder),
		Cmds:  commands,
		Setup: func(env *testscript.Env) error { env.Setenv("REPO", repo); return nil },
	})
}
