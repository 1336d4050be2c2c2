package main

import (
	"os/exec"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestExperimentScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "experiment", map[string]func(*testscript.TestScript, bool, []string){
		"exits": studyExits, "gobuild": experimentBuild,
	})
}

// experimentBuild is "gobuild FOLDER PACKAGE...", with the packages relative to the repository's root.
func experimentBuild(ts *testscript.TestScript, _ bool, args []string) {
	build := exec.Command("go", append([]string{"build", "-ldflags=-s -w", "-o", ts.MkAbs(args[0]) + "/"}, args[1:]...)...)
	build.Dir = ts.Getenv("REPO")
	if printed, err := build.CombinedOutput(); err != nil {
		ts.Fatalf("%v: %s", err, printed)
	}
}
