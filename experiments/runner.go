package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/internal/output"
)

// Runner runs experiments.
type Runner struct {
	Folder results.Folder
	// Workers is the number of runs to make at a time. It is at least 1, or with Slurm may be 0 for no limit.
	Workers int
	// Pin lets workers be processes that keep to a processor each, where that is faster. The program must serve [WorkerCommand].
	Pin bool
	// Shard is the share of the runs to make.
	Shard Shard
	// Slurm has the runs made by job arrays, which may leave some missing.
	Slurm bool
	// Reuse says whether the stored runs of plugins' and commands' problems count.
	Reuse Reuse
	// Progress is told of the work, and is given lines for the user.
	Progress *progress.Display
	// Report, if not nil, adds its files to the folder once the tables are there.
	Report func(*results.Results) error
	// RemoveReport, if not nil, removes the files that an outdated report had beside its page.
	RemoveReport func(results.Folder) error
}

// Run makes those of e's runs that the folder lacks or that failed before, and
// writes the folder's tables. A run that fails is among the results, and is no
// error. If ctx ends, only the runs that are under way are lost.
func (r Runner) Run(ctx context.Context, e *Experiment) (*results.Results, error) {
	claim := r.Folder.Claim
	if !r.Shard.IsWhole() {
		claim = r.Folder.Share
	}
	release, err := claim(ctx, func() { r.say("Waiting for another bench that is using %s.", r.Folder) })
	if err != nil {
		return nil, err
	}
	defer release()
	lock, err := e.lock(r.Folder)
	if err != nil {
		return nil, err
	}
	stored, err := r.open(ctx, e, lock)
	if err != nil {
		return nil, err
	}
	jobs := r.plan(e, stored)
	switch err = r.inTurn(ctx, func() error { return r.removeOutdated(len(jobs) > 0) }); {
	case err != nil || len(jobs) == 0:
	case r.Slurm:
		e.catalog.Close() // its plugins would idle here for as long as the jobs take
		err = r.workInArrays(ctx, e, jobs)
	default:
		err = r.work(ctx, e, stored, jobs)
		stored.InferReferences()
	}
	if err := cmp.Or(err, r.forgetOutputs(e, lock)); err != nil {
		return nil, err
	}
	if r.Slurm || !r.Shard.IsWhole() {
		return r.publish(ctx, lock, func(*results.Results) error { return nil })
	}
	return stored, r.inTurn(ctx, func() error { return r.writeViews(stored) })
}

// inTurn changes the views while nobody else does.
func (r Runner) inTurn(ctx context.Context, change func() error) error {
	release, err := r.Folder.TakeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	return change()
}

// publish writes the views of the runs that the folder has now, whoever made them, if those pass a check, and returns them.
func (r Runner) publish(ctx context.Context, lock results.Lock, check func(*results.Results) error) (stored *results.Results, err error) {
	err = r.inTurn(ctx, func() error {
		if stored, err = r.Folder.Load(ctx, lock); err != nil {
			return err
		}
		for _, damage := range stored.Damaged {
			r.say("%v; it is left out.", damage)
		}
		if err := check(stored); err != nil {
			return err
		}
		if !r.Shard.IsWhole() && stored.Missing() != nil {
			r.Report = nil
		}
		return r.writeViews(stored)
	})
	return stored, err
}

// removeOutdated removes the views if more runs are to come, and the rest of a report whose page is gone.
func (r Runner) removeOutdated(moreRuns bool) error {
	if moreRuns {
		if err := r.Folder.RemoveViews(); err != nil {
			return err
		}
	}
	if _, err := os.Stat(r.Folder.Path(results.ReportFile)); errors.Is(err, fs.ErrNotExist) && r.RemoveReport != nil {
		return r.RemoveReport(r.Folder)
	}
	return nil
}

// tellReferences names the references that come from the runs, and so may move when there are more.
func (r Runner) tellReferences(stored *results.Results) {
	for _, p := range stored.Problems {
		for _, o := range p.Objectives {
			if o.Inferred {
				r.say("%s gives no reference for %s, so hypervolumes end at %s, beyond the front of all the runs.",
					p.Name, output.Harmless(o.Name), output.Text(*o.Reference, 0))
			}
		}
	}
}

func (r Runner) say(format string, args ...any) { fmt.Fprintf(r.Progress, format+"\n", args...) }

// open makes e the folder's experiment, and returns the runs of it that are there.
func (r Runner) open(ctx context.Context, e *Experiment, lock results.Lock) (*results.Results, error) {
	earlier, err := r.Folder.ReadLock()
	if err != nil {
		return nil, err
	}
	if err := r.Folder.WriteLock(lock, earlier); err != nil {
		return nil, err
	}
	if err := r.Folder.WriteBytes(results.SourceFile, e.source); err != nil {
		return nil, err
	}
	if earlier != nil {
		if changes := lock.Changes(*earlier); len(changes) > 0 {
			r.say("Changed since the last bench: %s. Runs from before the change are kept, but not used.", strings.Join(changes, ", "))
		}
	}
	if err := r.inTurn(ctx, func() error { return r.recheck(ctx, e, lock) }); err != nil {
		return nil, err
	}
	stored, err := r.Folder.Load(ctx, lock)
	for _, damage := range stored.Damaged {
		r.say("%v; that run will be made again.", damage)
	}
	return stored, err
}

// plan returns the runs to make.
func (r Runner) plan(e *Experiment, stored *results.Results) []job {
	all := e.jobs(stored, func(*results.Run) bool { return true })
	ours := r.Shard.share(all)
	jobs := slices.DeleteFunc(slices.Clone(ours), func(j job) bool {
		return !isDue(stored.Runs(j.series.Method, j.series.Problem)[j.seed-stored.Seeds.From])
	})
	// With the short runs last, the workers finish together.
	slices.SortStableFunc(jobs, func(a, b job) int {
		return cmp.Or(cmp.Compare(b.problem.size(), a.problem.size()), cmp.Compare(a.seed, b.seed))
	})
	rest := ""
	if shared := len(stored.Series)*stored.Seeds.Count - len(all); shared > 0 {
		rest = fmt.Sprintf(", %d shared between equal methods or problems", shared)
	}
	if !r.Shard.IsWhole() {
		rest += fmt.Sprintf(", %d left to shards other than %v", len(all)-len(ours), r.Shard)
	}
	r.say("Runs of %s: %d to make, %d stored%s.", output.Harmless(e.Name), len(jobs), len(ours)-len(jobs), rest)
	return jobs
}

// work does the jobs, and stores each run as it ends.
func (r Runner) work(ctx context.Context, e *Experiment, stored *results.Results, jobs []job) error {
	tell := r.failureTeller()
	c := crew{r.Workers, r.Progress, r.Pin, posting{File: r.Folder.Path(results.SourceFile), Dir: e.dir, Folder: r.Folder}}
	err := e.makeRuns(ctx, stored.Lock, jobs, c, func(_ int, run *results.Run) error {
		tell(run)
		return stored.Add(run)
	})
	if err != nil && ctx.Err() != nil {
		return r.interrupted()
	}
	return err
}

func (r Runner) interrupted() error {
	return fmt.Errorf("interrupted; the finished runs are in %s, and the same command continues", r.Folder)
}

// failureTeller returns a function that shows the first failed run that it is given of each series. It is safe for concurrent use.
func (r Runner) failureTeller() func(*results.Run) {
	var told sync.Map
	return func(run *results.Run) {
		if run.Ending != results.Failed {
			return
		}
		if _, again := told.LoadOrStore(run.Names.ID, true); !again {
			r.say("%s failed on %s with seed %d: %s", run.Names.Method, run.Names.Problem, run.Seed, run.Failure)
		}
	}
}

// writeViews writes the files that are made from the runs.
func (r Runner) writeViews(stored *results.Results) error {
	r.tellReferences(stored)
	var views errgroup.Group
	views.Go(func() error {
		return errors.Join(
			r.Folder.Write(results.TrialsFile, stored.WriteTrials),
			r.Folder.Write(results.TimingsFile, stored.WriteTimings),
			r.Folder.Write(results.SummaryFile, summaryWriter(stored)))
	})
	if r.Report != nil {
		views.Go(func() error { return r.Report(stored) })
	}
	return views.Wait()
}

func summaryWriter(stored *results.Results) func(io.Writer) error {
	return func(w io.Writer) error { return stats.SummaryRecords(stored.Whole()).Write(w, output.CSV) }
}
