package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/store"
)

// takeOver waits until it is clear which jobs this run is to adopt, as they count towards its workers.
func (r *run) takeOver(ctx context.Context) {
	for r.adopt(ctx); r.cluster != nil && r.isOpen(ctx) && slices.ContainsFunc(r.study.Unconfirmed(r.began), study.Trial.IsJob); r.adopt(ctx) {
		r.awaitOthers(ctx)
	}
}

// adopt follows the jobs of runs that have ended.
func (r *run) adopt(ctx context.Context) {
	if r.cluster == nil || !r.isOpen(ctx) {
		return
	}
	trials, err := r.study.Adopt(ctx, r.owner)
	if ctx.Err() == nil {
		r.failure = err
	}
	for _, t := range trials {
		job, order := r.study.Job(t), order{}
		if job.Worker = r.freeWorker(); r.study.SlurmJob(t).ReadOrder(&order) == nil {
			job.Worker = order.Call.Worker
		}
		r.workers[t.Number] = job.Worker
		r.watch.started++
		go func() { r.ended <- r.record(ctx, t, r.resume(ctx, t, job)) }()
	}
}

// resume follows an adopted trial's job, which its run may not have got as far as submitting.
func (r *run) resume(ctx context.Context, t study.Trial, job command.Job) ending {
	batch := r.study.SlurmJob(t)
	found, err := r.cluster.Find(ctx, batch)
	if !found && err == nil {
		err = r.submit(ctx, batch, job)
	}
	if err != nil {
		return unsubmitted(ctx, batch, job, err)
	}
	r.display.printf("trial %d adopted, as job %s", t.Number, batch.ID())
	return r.follow(ctx, batch, job)
}

// startJob submits a new trial. The run waits for that, so that a refusal costs one trial and a full queue holds back the next.
func (r *run) startJob(ctx context.Context, t study.Trial, job command.Job, setting string) {
	batch := r.study.SlurmJob(t)
	if err := r.submit(ctx, batch, job); err != nil {
		r.settle(r.record(ctx, t, unsubmitted(ctx, batch, job, err)))
		return
	}
	r.display.printf("trial %d submitted as job %s: %s", t.Number, batch.ID(), setting)
	go func() { r.ended <- r.record(ctx, t, r.follow(ctx, batch, job)) }()
}

func (r *run) submit(ctx context.Context, batch slurm.Job, job command.Job) (err error) {
	paths := []*string{&job.Dir}
	job.Earlier = slices.Clone(job.Earlier)
	for i := range job.Earlier {
		paths = append(paths, &job.Earlier[i].Dir)
	}
	for _, path := range paths {
		if *path, err = filepath.Abs(*path); err != nil {
			return err
		}
	}
	return r.cluster.Submit(ctx, batch, slurm.Request{Command: JobCommand, Order: order{r.command.Call(job), r.cluster.FileWait()}})
}

func unsubmitted(ctx context.Context, batch slurm.Job, job command.Job, err error) ending {
	if ctx.Err() != nil {
		return ending{job: job, state: store.Pending, batch: batch}
	}
	return unstarted(job, err)
}

// follow waits for the end of a trial's job.
func (r *run) follow(ctx context.Context, batch slurm.Job, job command.Job) ending {
	var answer command.Answer
	began := time.Now()
	end, err := r.cluster.Follow(ctx, slurm.Watch{Job: batch, Task: slurm.Whole, Look: func() slurm.Progress {
		answer = command.Answer{}
		switch {
		case batch.ReadAnswer(&answer) != nil:
			return slurm.Working
		case answer.Values == nil || answer.Doubtful: // the command may have ended because Slurm was ending it
			return slurm.Stopping
		}
		return slurm.Done
	}})
	e := ending{job: job, state: store.Pending}
	if answer.Took = cmp.Or(answer.Took, time.Since(began)); err == nil {
		e = r.judge(batch, job, answer, end)
	}
	e.batch = batch
	return e
}

// judge returns what a job's end and its answer, which is empty if it left none, mean for its trial.
func (r *run) judge(batch slurm.Job, job command.Job, answer command.Answer, end slurm.End) ending {
	note := fmt.Sprintf("Slurm job %s %s", batch.ID(), cmp.Or(end.Cause, "was interrupted"))
	switch {
	case end.Fate == slurm.Exceeded:
		return measured(job, command.Result{Failure: note, Tail: answer.Tail, LogCut: answer.LogCut}, answer.Took)
	case answer.Unstarted != "":
		return unstarted(job, errors.New(answer.Unstarted))
	case end.Fate == slurm.Finished && !answer.Interrupted && (!answer.Doubtful || end.Cause != ""):
		return measured(job, answer.Result, answer.Took)
	case end.Fate == slurm.Crashed && !batch.Started():
		return unstarted(job, fmt.Errorf("%s\n%s", note, batch.Trouble(slurm.Whole)))
	case end.Fate == slurm.Crashed:
		note += "\n" + batch.Trouble(slurm.Whole)
	}
	if n := r.losses.add(job.Setting.Key()); n >= slurm.MaxLosses {
		kind, words, _ := strings.Cut(note, "\n")
		return measured(job, command.Result{Failure: fmt.Sprintf("%d jobs were lost on this setting; %s", n, kind), Tail: words}, answer.Took)
	}
	return ending{job: job, state: store.Lost, note: note}
}

// losses counts lost jobs by the key of their setting. It is safe for concurrent use.
type losses struct {
	mu     sync.Mutex
	counts map[string]int
}

func (l *losses) add(key string) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts == nil {
		l.counts = map[string]int{}
	}
	l.counts[key]++
	return l.counts[key]
}
