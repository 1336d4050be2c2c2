package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestExplainScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "explain", map[string]func(*testscript.TestScript, bool, []string){"exits": studyExits, "gobuild": experimentBuild})
}
