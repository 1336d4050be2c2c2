package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/plugins/host"
)

// TaskCommand is the subcommand that must lead to [RunTask].
const TaskCommand = "slurm-runs"

// order is what the tasks of an array are given. Its paths are absolute.
type order struct {
	// File is a copy of the experiment file, which may be edited meanwhile, and Dir the original's folder.
	File, Dir string
	Folder    results.Folder
	FileWait  time.Duration
	// Tasks holds the runs of each.
	Tasks [][]runKey
}

// runKey identifies a run by its series and its seed.
type runKey struct {
	ID   string
	Seed int
}

func (j job) key() runKey { return runKey{j.series.ID, j.seed} }

// isStored reports whether a folder has a run that need not be made again.
func (k runKey) isStored(folder results.Folder) bool {
	run, err := folder.ReadRun(k.ID, k.Seed)
	return err == nil && !isDue(run)
}

// RunTask is what a task of an array does on its node: it makes its runs in
// order, and writes nothing else. That a run has failed is no error.
func RunTask(ctx context.Context, args [2]string, catalog *host.Catalog, display *progress.Display) error {
	var o order
	if _, err := slurm.Receive(ctx, args, &o); err != nil {
		return err
	}
	index, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if err != nil || index < 0 || index >= len(o.Tasks) {
		return fmt.Errorf("SLURM_ARRAY_TASK_ID must be from 0 to %d", len(o.Tasks)-1)
	}
	slurm.Await(ctx, o.File, o.FileWait)
	e, err := load(ctx, o.File, o.Dir, catalog)
	if err != nil {
		return err
	}
	lock, err := e.lock(o.Folder)
	if err != nil {
		return err
	}
	var jobs []job
	for _, key := range o.Tasks[index] {
		i := slices.IndexFunc(lock.Series, func(s results.Series) bool { return s.ID == key.ID })
		if i < 0 {
			return errors.New("bolab, a plugin or a problem's files are not as they were when the task was submitted")
		}
		if !key.isStored(o.Folder) {
			jobs = append(jobs, e.job(lock, i, key.Seed))
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	writers, ctx := errgroup.WithContext(ctx)
	err = e.makeRuns(ctx, lock, jobs, crew{workers: 1, display: display}, func(_ int, run *results.Run) error {
		writers.Go(func() error {
			// A run whose last evaluation Slurm has cut short looks like any other.
			if err := slurm.Interrupted(ctx); err != nil {
				return err
			}
			return o.Folder.WriteRun(run)
		})
		return nil
	})
	return cmp.Or(writers.Wait(), err)
}
