package experiments

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
)

// jobs returns a job for each stored or missing run that passes a test. Equal methods and problems share theirs.
func (e *Experiment) jobs(stored *results.Results, wanted func(*results.Run) bool) (jobs []job) {
	seen := map[string]bool{}
	for i, series := range stored.Series {
		if seen[series.ID] {
			continue
		}
		seen[series.ID] = true
		for k, run := range stored.Runs(series.Method, series.Problem) {
			if wanted(run) {
				jobs = append(jobs, e.job(stored.Lock, i, stored.Seeds.From+k))
			}
		}
	}
	return jobs
}

// job returns the job for a seed of the series at an index in e's lock.
func (e *Experiment) job(lock results.Lock, i, seed int) job {
	return job{lock.Series[i], &e.methods[i/len(e.problems)], &e.problems[i%len(e.problems)], seed}
}

func startProgress(display *progress.Display, jobs []job) {
	size, unit := 0, "evaluations"
	for _, j := range jobs {
		if size += j.problem.size(); j.problem.Cost > 0 {
			unit = "units of cost"
		}
	}
	display.Start(size, unit)
}

func isDue(run *results.Run) bool { return run == nil || run.Ending == results.Failed }

// crew is those who make an experiment's runs.
type crew struct {
	workers int
	display *progress.Display
	// pin allows pinned workers, which get the posting with the series and a processor each.
	pin     bool
	posting posting
}

// makeRuns does the jobs, several at a time. Each worker passes its runs to done, with their places among the jobs.
func (e *Experiment) makeRuns(ctx context.Context, lock results.Lock, jobs []job, c crew, done func(int, *results.Run) error) error {
	queue := make(chan int, len(jobs))
	for i := range jobs {
		queue <- i
	}
	close(queue)
	startProgress(c.display, jobs)
	defer c.display.Stop()
	workers, cpus := min(c.workers, len(jobs)), processors()
	// Unless every processor has a worker, two benches could pin theirs to the same ones and leave others idle.
	pin := c.pin && workers > 1 && workers == len(cpus) && e.isBuiltin()
	if pin {
		e.catalog.Close()
		c.posting.Series = lock.Series
	}
	group, ctx := errgroup.WithContext(ctx)
	for index := range workers {
		group.Go(func() (err error) {
			w := worker{index: index, lock: lock, pool: e.catalog.TakePool(), advance: c.display.Add}
			defer w.pool.Close()
			process := pinned{posting: c.posting, progress: c.display}
			defer process.close() //nolint:errcheck // Its runs have all come.
			for i := range queue {
				var run *results.Run
				if pin && jobs[i].usesPlugins() {
					process.posting.Processor = cpus[index]
					run, err = process.run(ctx, jobs[i])
				} else {
					run = w.run(ctx, jobs[i])
				}
				if err := cmp.Or(ctx.Err(), err); err != nil {
					return err
				}
				if err := done(i, run); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
