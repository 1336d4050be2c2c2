package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/plugins/host"
)

// Verifier makes a results folder's runs again, and compares them with those stored. It writes nothing to the folder.
type Verifier struct {
	Folder results.Folder
	// Dir, if not empty, replaces the experiment file's folder as the start of its relative paths.
	Dir string
	// All checks every run, and not a sample.
	All     bool
	Workers int
	// Pin is as in a [Runner].
	Pin      bool
	Progress *progress.Display
}

// Verdict is what came of making one run again.
type Verdict struct {
	results.Series
	Seed int
	// Difference describes the first evaluation that differs, and is empty if none does.
	Difference string
	// Changes names what is not as it was when the run was made, and so might explain a difference.
	Changes []string
}

// Verification is the outcome of checking a folder.
type Verification struct {
	Verdicts []Verdict
	// Stored counts the folder's runs, and Missing those of its experiment that it lacks.
	Stored, Missing int
	// Faults lists the ways in which the folder's files are damaged or contradict each other.
	Faults []error
}

// Verify checks the folder.
func (v Verifier) Verify(ctx context.Context, catalog *host.Catalog) (*Verification, error) {
	lock, err := v.Folder.ReadLock()
	if err != nil {
		return nil, err
	} else if lock == nil {
		return nil, fmt.Errorf("%s %w: it has no %s", v.Folder, results.ErrForeign, results.LockFile)
	}
	stored, err := v.Folder.Load(ctx, *lock)
	if err != nil {
		return nil, err
	}
	e, err := v.load(ctx, *lock, catalog)
	if err != nil {
		return nil, err
	}
	now, err := e.lock(v.Folder)
	if err != nil {
		return nil, err
	}
	if part := editedPart(*lock, now); part != "" {
		return nil, fmt.Errorf("%s has other %s than %s", e.path, part, v.Folder.Path(results.LockFile))
	}
	all, missing := e.jobs(stored, func(run *results.Run) bool { return run != nil }), e.jobs(stored, func(run *results.Run) bool { return run == nil })
	result := &Verification{Stored: len(all), Missing: len(missing), Faults: stored.Damaged}
	err = stored.CheckTable(results.TrialsFile, stored.WriteTrials)
	if err == nil && now.Build == lock.Build {
		// Another build may round the statistics in another way.
		err = stored.CheckTable(results.SummaryFile, summaryWriter(stored))
	}
	if err != nil {
		result.Faults = append(result.Faults, err)
	}
	if !v.All {
		all = sample(all)
	}
	result.Verdicts = make([]Verdict, len(all))
	c := crew{v.Workers, v.Progress, v.Pin, posting{File: e.path, Dir: e.dir, Folder: v.Folder}}
	return result, e.makeRuns(ctx, now, all, c, func(i int, again *results.Run) error {
		run, err := v.Folder.ReadRun(again.Names.ID, again.Seed)
		if err == nil {
			result.Verdicts[i] = Verdict{Series: again.Names, Seed: again.Seed, Difference: run.Difference(again), Changes: run.Changes(again)}
		}
		return err
	})
}

// editedPart names what an experiment's file now says otherwise than when its runs were made, or is empty.
// It passes over the records of methods and problems, which also change with plugins, data and bolab's defaults.
func editedPart(was, now results.Lock) string {
	switch {
	case !slices.EqualFunc(was.Series, now.Series, func(a, b results.Series) bool { return a.Method == b.Method && a.Problem == b.Problem }):
		return "methods or problems"
	case !slices.EqualFunc(was.Problems, now.Problems, func(a, b results.Problem) bool { return a.Budget == b.Budget && a.Cost == b.Cost }):
		return "budgets"
	case was.Seeds != now.Seeds:
		return "seeds"
	case was.Batch != now.Batch || was.Workers != now.Workers || was.Initial != now.Initial || was.OnMeasurement != now.OnMeasurement:
		return "values of batch, workers, initial or scored_on"
	}
	return ""
}

// load reads the folder's copy of its experiment, or without one the original.
func (v Verifier) load(ctx context.Context, lock results.Lock, catalog *host.Catalog) (*Experiment, error) {
	original, path := resolve(string(v.Folder), filepath.FromSlash(lock.File)), v.Folder.Path(results.SourceFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		path = original
	}
	dir := cmp.Or(v.Dir, filepath.Dir(original))
	e, err := load(ctx, path, dir, catalog)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nThe experiment's paths start from the folder %q; if its plugins or data are elsewhere, name that folder with --from", err, dir)
	}
	return e, err
}

// sample returns a few jobs, which between them have every method and as many problems and seeds as they can.
func sample(jobs []job) (chosen []job) {
	const fewest, most = 8, 32
	methods, problems, seeds := map[*contender]int{}, map[*problem]int{}, map[int]int{}
	wear := func(a, b job) int {
		return cmp.Or(methods[a.method]-methods[b.method], problems[a.problem]-problems[b.problem], seeds[a.seed]-seeds[b.seed])
	}
	for len(jobs) > 0 {
		next := slices.MinFunc(jobs, wear)
		newProblem := slices.ContainsFunc(jobs, func(j job) bool { return problems[j.problem] == 0 })
		if len(chosen) >= fewest && methods[next.method] > 0 && (!newProblem || len(chosen) >= most) {
			break
		}
		methods[next.method]++
		problems[next.problem]++
		seeds[next.seed]++
		chosen, jobs = append(chosen, next), slices.DeleteFunc(jobs, func(j job) bool { return j == next })
	}
	return chosen
}
