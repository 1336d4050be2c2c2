package experiments

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/method"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
)

// pluginName is the name under which the test program is a plugin.
const pluginName = "test-plugin.exe"

func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == pluginName {
		sdk.Serve(
			sdk.Problem("bowl", "A bowl.", bowl{}), sdk.Problem("other", "A bowl again.", bowl{}),
			sdk.Optimizer("walker", "Walks along the diagonal.", walker{}),
			sdk.Optimizer("fickle", "Walks, and recommends its last trial.", fickle{}))
	}
	host.ServeBuiltin(method.Builtins()...)
	os.Exit(m.Run())
}

// Mortal makes a plugin die at a call if a file exists.
type Mortal struct {
	Curse string `option:"curse" doc:"the file"`
	Once  bool   `option:"once" doc:"remove the file first"`
}

func (m Mortal) mayDie() {
	if _, err := os.Stat(m.Curse); err != nil {
		return
	}
	if m.Once {
		os.Remove(m.Curse)
	}
	os.Exit(3)
}

type bowl struct {
	Mortal
	// Shift has the name, but not the type, of a test function's key.
	Shift float64 `option:"shift" doc:"the lowest value"`
	Floor string  `option:"floor" path:"true" doc:"a file with a number to add"`
}

func (b bowl) Declare(context.Context) (sdk.Declaration, error) {
	return sdk.Declaration{
		Parameters: []sdk.Parameter{
			{Name: "shape", Type: sdk.Choice, Values: []string{"1.10", "flat"}},
			{Name: "x", Type: sdk.Float, Low: -1, High: 1, When: `shape != "flat"`},
		},
		Objectives: []sdk.Objective{{Name: "depth"}}, Optimum: &b.Shift,
	}, nil
}

func (b bowl) Evaluate(_ context.Context, setting []sdk.Value, _ core.Seed) (sdk.Result, error) {
	b.mayDie()
	text, _ := os.ReadFile(b.Floor)
	floor, _ := strconv.ParseFloat(string(text), 64)
	if x := setting[1]; setting[0].Text == "1.10" && !x.Inactive {
		return sdk.Result{Values: []float64{floor + b.Shift + x.Number*x.Number}}, nil
	}
	return sdk.Result{Failure: "too flat"}, nil
}

// walker proposes (seed + n)/100 in every column at its nth step.
type walker struct {
	Mortal
	Patient bool `option:"patient" doc:"count only the steps whose results it knows"`
}

func (w walker) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	if len(h.Records) == 3 {
		w.mayDie()
	}
	point, steps := make([]float64, len(h.Columns)), 0
	for _, record := range h.Records {
		if !w.Patient || record.Status != core.Pending {
			steps++
		}
	}
	for j := range point {
		point[j] = float64(int(h.Seed)+steps) / 100
	}
	return core.Proposal{Point: point}, nil
}

// fickle is a walker that stands by its last trial, or by one Beyond that, and whose steps are as long as its batches.
type fickle struct {
	Beyond int `option:"beyond" doc:"added to the recommendation"`
}

func (fickle) Traits() core.Traits {
	return core.Traits{Provides: []core.Capability{core.Recommendation}}
}

func (fickle) Suggest(_ context.Context, h core.History) (core.Proposal, error) {
	return core.Proposal{Point: slices.Repeat([]float64{float64(h.Batch*len(h.Records)) / 100}, len(h.Columns))}, nil
}

func (f fickle) Recommend(_ context.Context, h core.History) (int, error) {
	pending := slices.IndexFunc(append(slices.Clone(h.Records), core.Record{}), func(r core.Record) bool { return r.Status == core.Pending })
	return pending - 1 + f.Beyond, nil
}

// lab is a folder for an experiment file, its plugin and its results.
type lab struct {
	testing.TB
	dir string
}

func newLab(tb testing.TB) lab { return lab{tb, tb.TempDir()} }

func (l lab) check(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l lab) write(name, text string) string {
	path := filepath.Join(l.dir, name)
	l.check(os.WriteFile(path, []byte(text), 0o777))
	return path
}

// withPlugin copies the test program into the folder, where $PLUGIN names it.
func (l lab) withPlugin() lab {
	self, err := os.Executable()
	program, readErr := os.ReadFile(self)
	l.check(errors.Join(err, readErr))
	l.write(pluginName, string(program))
	return l
}

func (l lab) load(text string) (*Experiment, error) {
	catalog := host.NewCatalog(l.Output(), method.Builtins()...)
	defer catalog.Close()
	text = strings.NewReplacer("$PLUGIN", "./"+pluginName, "$CURSE", fmt.Sprintf("'%s'", filepath.Join(l.dir, "curse"))).Replace(text)
	return Load(l.Context(), l.write("e.yaml", text), catalog)
}

// bench runs an experiment, and returns its results and what the user was told.
func (l lab) bench(text string) (*results.Results, string) {
	l.Helper()
	return l.benchOn(2, text)
}

func (l lab) benchOn(workers int, text string) (*results.Results, string) {
	l.Helper()
	e, err := l.load(text)
	l.check(err)
	var said strings.Builder
	stored, err := Runner{Folder: results.Folder(filepath.Join(l.dir, "out")), Workers: workers, Progress: progress.New(&said)}.Run(l.Context(), e)
	l.check(err)
	return stored, said.String()
}

// stored reads a run from its file, with its parameters.
func (l lab) stored(r *results.Results, method, problem string, k int) *results.Run {
	run := r.Runs(method, problem)[k]
	run, err := r.Folder.ReadRun(run.Names.ID, run.Seed)
	l.check(err)
	return run
}

func (l lab) mentions(text string, parts ...string) {
	l.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			l.Errorf("%q is not in:\n%s", part, text)
		}
	}
}
