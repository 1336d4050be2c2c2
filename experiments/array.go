package experiments

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/slurm"
)

// jobsFolder is the folder among the results that holds the arrays' own files.
const jobsFolder = "slurm"

// arrays has an experiment's runs made by the tasks of Slurm's job arrays.
type arrays struct {
	Runner
	experiment *Experiment
	cluster    *slurm.Cluster
	limits     slurm.Limits
	// root is the absolute path of the results folder.
	root results.Folder
	tell func(*results.Run)

	following sync.WaitGroup
	// mu guards what the followers of tasks find.
	mu sync.Mutex
	// again holds the jobs to submit once more, and made reports that a run has come of this round.
	again []job
	made  bool
	// left holds the arrays that go on after an interrupt, and told the causes that the user knows of.
	left []slurm.Job
	told map[string]bool
}

// workInArrays has the jobs done on the cluster, as far as it will.
func (r Runner) workInArrays(ctx context.Context, e *Experiment, jobs []job) error {
	root, err := filepath.Abs(string(r.Folder))
	if err != nil {
		return err
	}
	a := &arrays{Runner: r, experiment: e, root: results.Folder(root), tell: r.failureTeller(), told: map[string]bool{}}
	if a.cluster, err = slurm.Connect(ctx, e.slurm, r.say); err != nil {
		return err
	}
	if a.limits, err = a.cluster.Limits(ctx); err != nil {
		return err
	}
	if a.limits.Tasks == 0 {
		return errors.New("this cluster allows no job arrays; submit jobs of your own that run bolab bench --shard")
	}
	startProgress(r.Progress, jobs)
	defer r.Progress.Stop()
	following, stop := context.WithCancel(ctx)
	err = a.rounds(following, jobs)
	stop()
	if a.following.Wait(); ctx.Err() != nil {
		err = r.interrupted()
	}
	if err != nil {
		return fmt.Errorf("%w%s", err, a.cluster.Left(a.left))
	}
	return nil
}

// rounds submits what no live task is working on, and then again what has been lost.
func (a *arrays) rounds(ctx context.Context, jobs []job) error {
	jobs, err := a.adopt(ctx, jobs)
	for barren := 0; err == nil && barren < slurm.MaxLosses; {
		if err := a.submit(ctx, jobs); err != nil {
			return err
		}
		if a.following.Wait(); len(a.again) == 0 {
			break
		}
		if !a.made {
			barren++
		}
		jobs, a.again, a.made, err = a.again, nil, false, ctx.Err()
	}
	return err
}

// adopt follows the live tasks of earlier arrays, and returns the jobs that none of them has.
func (a *arrays) adopt(ctx context.Context, jobs []job) ([]job, error) {
	earlier, err := slurm.Jobs(a.root.Path(jobsFolder))
	if err != nil {
		return nil, err
	}
	free := map[runKey]job{}
	for _, j := range jobs {
		free[j.key()] = j
	}
	for _, array := range earlier {
		if _, err := a.cluster.Find(ctx, array); err != nil {
			return nil, err
		}
		if err := a.adoptTasks(ctx, array, free); err != nil {
			return nil, err
		}
	}
	return slices.Collect(maps.Values(free)), nil
}

// adoptTasks follows an array's live tasks, and takes their jobs out of free. It cancels those that have none.
func (a *arrays) adoptTasks(ctx context.Context, array slurm.Job, free map[runKey]job) error {
	var o order
	if err := array.ReadOrder(&o); err != nil {
		return err
	}
	adopted, needless := 0, []string{}
	for task, keys := range o.Tasks {
		if !a.cluster.Alive(array, task) {
			continue
		}
		var hand []job
		for _, key := range keys {
			if j, wanted := free[key]; wanted {
				hand = append(hand, j)
				delete(free, key)
			}
		}
		if hand == nil {
			needless = append(needless, fmt.Sprint(array.ID(), "_", task))
			continue
		}
		adopted++
		a.following.Go(func() { a.follow(ctx, array, task, hand) })
	}
	if adopted == 0 {
		array.Retire()
	} else {
		a.say("Adopted job %s, with %s.", array.ID(), tasks(adopted))
	}
	if len(needless) == 0 {
		return nil
	}
	a.say("Cancelling %s of job %s, whose runs are no longer needed.", tasks(len(needless)), array.ID())
	return a.cluster.Cancel(ctx, array, needless...)
}

func tasks(n int) string {
	if n == 1 {
		return "1 task"
	}
	return fmt.Sprint(n, " tasks")
}

// submit makes an array of the jobs whose runs are still not there, with as many tasks as the cluster takes, and follows it.
func (a *arrays) submit(ctx context.Context, jobs []job) error {
	if jobs = slices.DeleteFunc(jobs, a.arrived); len(jobs) == 0 {
		return nil
	}
	array, o, err := a.prepare(jobs)
	if err != nil {
		return err
	}
	var hands [][]job
	for size := a.limits.Tasks; hands == nil || errors.Is(err, slurm.ErrTooMany); size = len(hands) / 2 {
		hands = deal(jobs, size)
		o.Tasks = make([][]runKey, len(hands))
		for task, hand := range hands {
			for _, j := range hand {
				o.Tasks[task] = append(o.Tasks[task], j.key())
			}
		}
		err = a.cluster.Submit(ctx, array, slurm.Request{Command: TaskCommand, Order: o, Tasks: len(hands), AtOnce: a.Workers})
	}
	if err != nil {
		return err
	}
	a.say("Submitted job %s, with %s.", array.ID(), tasks(len(hands)))
	for task, hand := range hands {
		a.following.Go(func() { a.follow(ctx, array, task, hand) })
	}
	return nil
}

// arrived reports whether a job's run has been stored since it was planned.
func (a *arrays) arrived(j job) bool {
	if !j.key().isStored(a.root) {
		return false
	}
	a.Progress.Add(j.problem.size())
	return true
}

// prepare names an array, and returns its order but for the tasks.
func (a *arrays) prepare(jobs []job) (slurm.Job, order, error) {
	for _, j := range jobs {
		// A failed or damaged run would pass for the new one.
		if err := os.Remove(a.root.RunPath(j.series.ID, j.seed)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", order{}, err
		}
	}
	name := filepath.Join(jobsFolder, "bolab-"+strings.ToLower(rand.Text()[:12]))
	dir, err := filepath.Abs(filepath.Dir(a.experiment.path))
	o := order{File: a.root.Path(name + ".yaml"), Dir: dir, Folder: a.root, FileWait: a.cluster.FileWait()}
	return slurm.Job(a.root.Path(name)), o, cmp.Or(err, a.root.WriteBytes(name+".yaml", a.experiment.source))
}

// follow waits for a task to make its jobs' runs, which it does in order.
func (a *arrays) follow(ctx context.Context, array slurm.Job, task int, jobs []job) {
	rest := jobs
	end, err := a.cluster.Follow(ctx, slurm.Watch{Job: array, Task: task, Memory: a.limits.Memory, Look: func() slurm.Progress {
		for ; len(rest) > 0; rest = rest[1:] {
			j := rest[0]
			if !slurm.Exists(a.root.RunPath(j.series.ID, j.seed)) {
				return slurm.Working
			}
			run, err := a.root.ReadRun(j.series.ID, j.seed)
			if err != nil {
				return slurm.Working // its content may be later than its name
			}
			a.tell(run)
			a.Progress.Add(j.problem.size())
		}
		return slurm.Done
	}})
	a.mu.Lock()
	defer a.mu.Unlock()
	made := len(rest) < len(jobs)
	switch a.made = a.made || made; {
	case err != nil:
		a.left = append(a.left, array)
		return
	case len(rest) == 0:
		return
	case end.Fate == slurm.Lost || end.Fate == slurm.Exceeded && made:
		a.again = append(a.again, rest...)
	}
	if topic := array.Name() + end.Cause; !a.told[topic] {
		if a.told[topic] = true; end.Fate == slurm.Crashed {
			end.Cause += ": " + array.Trouble(task)
		}
		a.say("Task %s_%d %s.", array.ID(), task, end.Cause)
	}
}
