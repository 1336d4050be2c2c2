package main

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/experiments/results"
)

func TestVerifyTellsAMismatchFromAnotherBuild(t *testing.T) {
	nudge := func(r *results.Run) { r.Trials[2].Observed[0] = math.Nextafter(r.Trials[2].Observed[0], 0) }
	for name, c := range map[string]struct {
		edit   func(*results.Run)
		status int
		want   []string
	}{
		"timings": {func(r *results.Run) { r.Trials[0].Suggesting++ }, 0, []string{"all are the same"}},
		"one bit": {nudge, 1, []string{"random on branin with seed 1: evaluation 3 has observed", "real mismatch", "trials.csv differs from the stored runs at line 9"}},
		"a parameter": {
			func(r *results.Run) { r.Trials[4].Parameters = json.RawMessage(`{"x1":0,"x2":0}`) }, 1, []string{"evaluation 5 has parameters", "real mismatch"},
		},
		"platform":       {func(r *results.Run) { nudge(r); r.Build.Platform = "plan9/mips" }, 1, []string{"another platform: made on plan9/mips"}},
		"version":        {func(r *results.Run) { nudge(r); r.Build.Algorithms = "old" }, 1, []string{"another version of bolab", "algorithms old"}},
		"platform alone": {func(r *results.Run) { r.Build.Platform = "plan9/mips" }, 0, []string{"all are the same", "although there is another platform"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			if err := os.WriteFile("e.yaml", []byte("{seeds: 2, budget: 5, problems: [branin], methods: {random: {optimizer: random}}}"), 0o666); err != nil {
				t.Fatal(err)
			}
			bolab := func(args ...string) (int, string) {
				var out bytes.Buffer
				root := newRoot()
				root.SetArgs(args)
				root.SetOut(&out)
				root.SetErr(&out)
				return execute(t.Context(), root), out.String()
			}
			if status, out := bolab("bench", "e.yaml", "--out", "r", "--no-report"); status != 0 {
				t.Fatal(out)
			}
			editRun(t, c.edit)
			status, out := bolab("verify", "r")
			for _, want := range c.want {
				if status != c.status || !strings.Contains(out, want) {
					t.Errorf("status %d, want %d and %q in:\n%s", status, c.status, want, out)
				}
			}
		})
	}
}

func editRun(t *testing.T, edit func(*results.Run)) {
	paths, _ := filepath.Glob("r/runs/*/1.json")
	run, err := results.Folder("r").ReadRun(filepath.Base(filepath.Dir(paths[0])), 1)
	if err != nil {
		t.Fatal(err)
	}
	edit(run)
	text, err := json.Marshal(run)
	if err == nil {
		err = os.WriteFile(paths[0], text, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
