// Package sdktest runs the checks of "bolab plugin check" as Go tests.
package sdktest

import (
	"testing"

	"github.com/bolab-project/bolab/core/conformance"
	"github.com/bolab-project/bolab/plugins/check"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// Check checks a component in this process, with a subtest for each check. The
// options, which may be nil, are given as a user types them.
func Check(t *testing.T, component sdk.Component, options map[string]string) {
	t.Helper()
	for result := range check.InProcess(t.Context(), component, options) {
		t.Run(result.Check, func(t *testing.T) {
			t.Helper()
			switch {
			case result.Status == conformance.Failed:
				t.Errorf("%s %s\n%s", component.Kind(), component.Name(), check.Explain(result))
			case result.Status == conformance.Skipped:
				t.Skip(result.Note)
			case result.Note != "":
				t.Log(result.Note)
			}
		})
	}
}
