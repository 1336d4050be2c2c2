package results

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Results is an experiment and those of its runs that a folder holds.
type Results struct {
	Lock
	Folder Folder
	// Damaged says why each run file that could not be read was passed over.
	Damaged []error

	ids  map[[2]string]string // by the names of a method and a problem
	runs map[string][]*Run    // by ID
}

// Load reads the runs that belong to lock.
func (f Folder) Load(ctx context.Context, lock Lock) (*Results, error) {
	r := &Results{Lock: lock, Folder: f, ids: map[[2]string]string{}, runs: map[string][]*Run{}}
	damaged := make([][]error, len(lock.Series))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, series := range lock.Series {
		r.ids[[2]string{series.Method, series.Problem}] = series.ID
		if r.runs[series.ID] != nil {
			continue
		}
		runs := make([]*Run, lock.Seeds.Count)
		r.runs[series.ID] = runs
		readers.Go(func() error {
			for k := 0; k < len(runs) && ctx.Err() == nil; k++ {
				if run, err := f.ReadRun(series.ID, lock.Seeds.From+k); err == nil {
					run.forgetParameters()
					runs[k] = run
				} else if !errors.Is(err, fs.ErrNotExist) {
					damaged[i] = append(damaged[i], err)
				}
			}
			return ctx.Err()
		})
	}
	err := readers.Wait()
	r.InferReferences()
	r.Damaged = slices.Concat(damaged...)
	return r, err
}

func runFile(id string, seed int) string {
	return filepath.Join(runsFolder, id, fmt.Sprint(seed, ".json"))
}

// RunPath returns the path of the run of a series with the given seed.
func (f Folder) RunPath(id string, seed int) string { return f.Path(runFile(id, seed)) }

// WriteRun stores a run.
func (f Folder) WriteRun(run *Run) error {
	return f.Write(runFile(run.Names.ID, run.Seed), func(w io.Writer) error { return json.NewEncoder(w).Encode(run) })
}

// ReadRun reads the run of a series with the given seed.
func (f Folder) ReadRun(id string, seed int) (*Run, error) {
	path := f.RunPath(id, seed)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	run := new(Run)
	if err = json.Unmarshal(text, run); err == nil {
		err = run.check(id, seed)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return run, nil
}

// Runs returns a method's run on a problem for each seed, or nil for one that is missing.
func (r *Results) Runs(method, problem string) []*Run {
	return r.runs[r.ids[[2]string{method, problem}]]
}

// Add stores a run in the folder, and takes it over. Different runs may be added at the same time.
func (r *Results) Add(run *Run) error {
	err := r.Folder.WriteRun(run)
	if err == nil {
		run.forgetParameters()
		r.runs[run.Names.ID][run.Seed-r.Seeds.From] = run
	}
	return err
}
