package main

import (
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/internal/inventory"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// pairsBench runs methods for two rounds of two after their start, and returns all that bolab printed.
func pairsBench(t *testing.T, problem string, methods ...string) (printed string, status int) {
	text := fmt.Sprintf("seeds: 1\nbudget: 8\ninitial: 4\nbatch: 2\nproblems: [%s]\nmethods:\n", problem)
	for i, definition := range methods {
		text += fmt.Sprintf("  m%d: {%s}\n", i, definition)
	}
	folder := newStudyFolder(t, text)
	cmd := exec.Command("bolab", "bench", "s.yaml", "--no-report", "--workers=1")
	cmd.Dir = folder.dir
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// pairsLack returns a capability that the acquisition needs of the surrogate in vain, or "".
func pairsLack(surrogate, acquisition host.Entry) core.Capability {
	for _, need := range acquisition.Traits.Needs {
		if need != core.Sample && !surrogate.Traits.Has(need) {
			return need
		}
	}
	return ""
}

func TestEveryPairRunsOrIsRefused(t *testing.T) {
	t.Parallel()
	catalog := host.NewCatalog(io.Discard, method.Builtins()...)
	defer catalog.Close()
	entries, err := inventory.Find(t.Context(), catalog, "")
	if err != nil {
		t.Fatal(err)
	}
	ofKind := func(kind sdk.Kind) []host.Entry {
		return slices.DeleteFunc(slices.Clone(entries), func(e host.Entry) bool { return e.Kind != kind })
	}
	for _, surrogate := range ofKind(sdk.KindSurrogate) {
		t.Run(surrogate.Name, func(t *testing.T) {
			t.Parallel()
			runnable := map[string][]string{}
			for _, acquisition := range ofKind(sdk.KindAcquisition) {
				pair := fmt.Sprintf("surrogate: %s, acquisition: %s", surrogate.Name, acquisition.Name)
				if lack := pairsLack(surrogate, acquisition); lack != "" {
					printed, status := pairsBench(t, "branin", pair)
					if status != exitUsage || !strings.Contains(printed, fmt.Sprintf("capability %q", lack)) {
						t.Errorf("%s lacks %s, but exits with %d after printing\n%s", pair, lack, status, printed)
					}
					continue
				}
				methods := []string{pair}
				if surrogate.Traits.Has(core.Covariance) && acquisition.Traits.Has(core.Conditioning) {
					methods = append(methods, pair+", batch: conditioning")
				}
				runnable["branin"] = append(runnable["branin"], methods...)
				if acquisition.Traits.Has(core.Objectives) {
					runnable["branin_currin"] = append(runnable["branin_currin"], methods...)
				}
			}
			for _, problem := range []string{"branin", "branin_currin"} {
				if printed, status := pairsBench(t, problem, runnable[problem]...); status != 0 {
					t.Errorf("on %s, %q exit with %d after printing\n%s", problem, runnable[problem], status, printed)
				}
			}
		})
	}
}
