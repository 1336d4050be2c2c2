package report

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/experiments/results"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// awkward holds names that some format would act on.
var awkward = []string{
	"<b>", "a_b&c", "=1+1", "|", `</text><script>"x"`, "метод β=9", "产率 한글 かな", `[1]*\%$#{}~^--`,
	"a-very-long-name-that-goes-on-and-on-and-on-for-a-hundred-characters-which-is-the-most-that-may-be-1",
	"a-very-long-name-that-goes-on-and-on-and-on-for-a-hundred-characters-which-is-the-most-that-may-be-2",
}

// fake describes an experiment whose runs are made up. Earlier methods do better in it.
type fake struct {
	results.Lock
	// edit, if not nil, may change a run of method m on problem i, or return false to leave it out.
	edit func(m, i int, run *results.Run) bool
}

// newFake returns one whose methods pair up to three acquisitions with as many surrogates as they need.
func newFake(methods, problems, seeds, budget int) *fake {
	f := &fake{Lock: results.Lock{
		Format: results.Format, Name: "fake", Batch: 1, Seeds: results.Seeds{From: 1000, Count: seeds},
		Build: results.Build{Version: "0.1.0", Algorithms: "0123abcd", Platform: "linux/amd64"},
	}}
	for m := range methods {
		f.Methods = append(f.Methods, results.Method{
			Name:   fmt.Sprintf("model%d+ucb(beta=%d)", m/3, m%3),
			Record: fmt.Appendf(nil, `{"surrogate":{"name":"model%d"},"acquisition":{"name":"ucb","options":{"beta":%d,"same":true}}}`, m/3, m%3),
		})
	}
	for i := range problems {
		f.Problems = append(f.Problems, results.Problem{
			Name: fmt.Sprint("problem", i), Record: json.RawMessage(`{"function":"f","bounds":[[0,1],[0,1]]}`),
			Budget: budget, Dim: 2, Objectives: []results.Objective{{Name: "value"}}, Optimum: new(0.0),
		})
	}
	return f
}

// store writes the experiment into a new folder.
func (f *fake) store(t testing.TB) *results.Results {
	lock := f.Lock
	for m, method := range f.Methods {
		for i, p := range f.Problems {
			lock.Series = append(lock.Series, results.Series{Method: method.Name, Problem: p.Name, ID: fmt.Sprint(m, "-", i)})
		}
	}
	folder := results.Folder(t.TempDir())
	check(t, folder.WriteLock(lock, nil))
	r, err := folder.Load(t.Context(), lock)
	check(t, err)
	for s, series := range lock.Series {
		m, i := s/len(f.Problems), s%len(f.Problems)
		for k := range f.Seeds.Count {
			run := f.run(m, i, f.Seeds.From+k)
			if run.Names = series; f.edit == nil || f.edit(m, i, run) {
				check(t, r.Add(run))
			}
		}
	}
	return r
}

func (f *fake) run(m, i, seed int) *results.Run {
	p, rng := f.Problems[i], core.Seed(seed).For(fmt.Sprint(m), i).Rand()
	run := &results.Run{Format: results.Format, Spec: f.Spec(f.Methods[m], p), Seed: seed, Ending: results.Spent}
	for gap := 10 + 90*rng.Float64(); run.Spec.Allows(len(run.Trials), run.Spent()); {
		if rng.Float64() < 0.4 {
			gap *= math.Exp(-rng.ExpFloat64() * 40 / p.Horizon() / (1 + float64(m)/2))
		}
		trial := results.Trial{Cost: 1, Best: results.Number(gap), Regret: results.None(), Suggesting: 1e-3 * float64(1+m) * (1 + rng.Float64()), Evaluating: 1e-4}
		if p.Cost > 0 {
			trial.Cost = 2 * rng.Float64()
		}
		if trial.Spent = run.Spent() + trial.Cost; f.Workers > 0 {
			trial.Clock = trial.Spent / float64(f.Workers)
		}
		if p.Maximize() {
			trial.Best = 100 - trial.Best
		}
		if p.Optimum != nil {
			trial.Regret = results.Number(gap)
		}
		trial.Value = []float64{float64(trial.Best)}
		run.Trials = append(run.Trials, trial)
	}
	return run
}

// withoutValues makes the first trials of a run infeasible.
func withoutValues(run *results.Run, trials int) {
	for n := range min(trials, len(run.Trials)) {
		run.Trials[n].Best, run.Trials[n].Regret = results.None(), results.None()
	}
}

// mixed has every kind of problem, and all that can go wrong with a run.
func mixed() *fake {
	f := newFake(4, 6, 9, 30)
	f.Workers, f.Baseline = 4, f.Methods[3].Name
	f.Problems[1].Optimum = nil
	f.Problems[2].Optimum, f.Problems[2].Objectives[0] = nil, results.Objective{Name: "yield", Maximize: true}
	f.Problems[3].Optimum, f.Problems[3].Objectives = new(100.0), []results.Objective{{Name: "a", Reference: new(1.0)}, {Name: "b", Reference: new(2.0)}}
	f.Problems[4].Budget, f.Problems[4].Cost = 0, 25.5
	f.Problems[5].Constraints = []string{"c"}
	f.Methods[0].Variants = map[string]json.RawMessage{"problem3": json.RawMessage(`{"surrogate":{"name":"model0"},"acquisition":{"name":"ehvi"}}`)}
	f.edit = func(m, i int, run *results.Run) bool {
		switch seed := run.Seed - f.Seeds.From; {
		case i == 5:
			withoutValues(run, (m+1)*seed)
		case m == 1 && i == 0 && seed < 3:
			run.Ending, run.Failure, run.Trials = results.Failed, fmt.Sprintf("the plugin died at step %d:\nTraceback <b>\n  no licence", seed), run.Trials[:seed*5]
		case m == 2 && i == 1 && seed == 4:
			run.Ending, run.Trials = results.Exhausted, run.Trials[:16]
		case m == 3 && i == 2:
			run.Trials[7].Failure, run.Trials[9].Note, run.Trials[10].Note = "exit status 1", "fell back to a space-filling point", "fitted 2500 of 2600 points"
		}
		return true
	}
	return f
}

// named has awkward names everywhere.
func named() *fake {
	f := newFake(len(awkward), len(awkward), 11, 8)
	f.Name, f.Baseline = awkward[4], awkward[0]
	for i, name := range awkward {
		f.Methods[i].Name, f.Problems[i].Name = name, name
		f.Problems[i].Optimum, f.Problems[i].Objectives[0].Name = nil, name
		f.Methods[i].Record, _ = json.Marshal(record{"surrogate": record{"name": awkward[i/2*2]}, "acquisition": record{"name": awkward[8+i%2]}})
	}
	f.Problems[0].Optimum = new(0.0)
	return f
}

// partial lacks some runs on its second problem, and all on its third.
func partial() *fake {
	f := newFake(3, 3, 7, 20)
	f.edit = func(m, i int, run *results.Run) bool { return i == 0 || i == 1 && m > 0 && run.Seed%2 == 0 }
	return f
}

func samples() map[string]*fake {
	nothing := newFake(2, 1, 2, 5)
	nothing.edit = func(int, int, *results.Run) bool { return false }
	return map[string]*fake{
		"mixed": mixed(), "named": named(), "partial": partial(), "nothing": nothing,
		"twelve": newFake(12, 3, 14, 20), "one": newFake(1, 1, 1, 1), "suite": newFake(3, 30, 1, 20),
	}
}

// written returns the report's files by their paths.
func written(t testing.TB, r *results.Results) map[string]string {
	check(t, WriteExperiment(r))
	return filesIn(t, r.Folder)
}

func filesIn(t testing.TB, folder results.Folder) map[string]string {
	files := map[string]string{}
	for _, pattern := range []string{"figures/*", "tables/*", ExportFile, results.ReportFile} {
		paths, _ := filepath.Glob(folder.Path(pattern))
		for _, path := range paths {
			content, err := os.ReadFile(path)
			check(t, err)
			files[filepath.ToSlash(strings.TrimPrefix(path, folder.Path()+string(filepath.Separator)))] = string(content)
		}
	}
	return files
}
