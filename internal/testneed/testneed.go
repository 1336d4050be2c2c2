// Package testneed lets a test depend on something that a machine may lack,
// without passing unnoticed where it is meant to run.
//
// The variable BOLAB_TEST_REQUIRE lists, with commas, the needs that must be met,
// as in BOLAB_TEST_REQUIRE=chromium,slurm,postgres. A test that lacks one of
// those fails, and one that lacks any other is skipped.
package testneed

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const variable = "BOLAB_TEST_REQUIRE"

// Required reports whether a need must be met.
func Required(need string) bool {
	return slices.ContainsFunc(strings.Split(os.Getenv(variable), ","), func(name string) bool { return strings.TrimSpace(name) == need })
}

// Lacking ends a test whose need is not met, for the given reason.
func Lacking(t testing.TB, need, reason string) {
	t.Helper()
	if Required(need) {
		t.Fatalf("%s names %s, but %s", variable, need, reason)
	}
	t.Skipf("this test needs %s, but %s; %s=%[1]s makes that a failure", need, reason, variable)
}

// Program returns the path of the first of some programs that is installed. If none is, it calls [Lacking].
func Program(t testing.TB, need string, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lacking(t, need, "PATH has no "+strings.Join(names, " or "))
	return ""
}
