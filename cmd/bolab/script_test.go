package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bolab-project/bolab/study/store"
)

func TestMain(m *testing.M) {
	testscript.Main(ownStores{m}, map[string]func(){"bolab": main})
}

// ownStores keeps the tests out of any database that their user works with.
type ownStores struct{ *testing.M }

func (m ownStores) Run() int {
	os.Unsetenv(store.Variable)
	return m.M.Run()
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
