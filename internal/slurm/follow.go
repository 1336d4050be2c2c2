package slurm

import (
	"context"
	"fmt"
	"time"
)

// Progress is what a job's files say.
type Progress int

// The steps of progress.
const (
	// Working jobs have left nothing final.
	Working Progress = iota
	// Stopping jobs have left all that they will, but what that means depends on how they have ended.
	Stopping
	// Done jobs have left all that was wanted of them.
	Done
)

// Watch says what to follow.
type Watch struct {
	Job Job
	// Task is an index in an array, or [Whole].
	Task int
	// Memory is 0, or that of [Limits] for a task that is known to have been alive just now.
	Memory time.Duration
	// Look looks at the job's files.
	Look func() Progress
}

// Follow waits for the end of a job that has been submitted. Its only error is ctx's.
func (c *Cluster) Follow(ctx context.Context, w Watch) (End, error) {
	f := follower{Watch: w, Cluster: c, since: time.Now(), haste: c.began}
	if f.seen, f.stirred = f.since, f.since; w.Task != Whole {
		f.haste = f.since // an array is a rare event, while single jobs may start all the time
	}
	for {
		// The files come second, so that they are as new as the state.
		q := c.recent(ctx, f.haste)
		if end, over := f.step(q, w.Look()); over {
			return end, nil
		}
		if err := sleep(ctx, filePause(f.stirred)); err != nil {
			return End{}, err
		}
	}
}

// follower is one call of Follow.
type follower struct {
	Watch
	*Cluster
	// since is when it began, seen when the job was last known to be alive, and gone when it was first known not to be.
	since, seen, gone time.Time
	// haste paces the calls of squeue, and stirred the looks at the files.
	haste, stirred time.Time
	stopping       bool
}

func (f *follower) step(q *queue, progress Progress) (end End, over bool) {
	if progress == Done {
		return End{}, true
	}
	if progress == Stopping && !f.stopping {
		f.stopping, f.haste, f.stirred = true, time.Now(), time.Now()
	}
	e := q.entries[key{f.Job.Name(), f.Task}]
	switch {
	case q.taken.Before(f.since) && e.state == "":
		return End{}, false
	case e.alive():
		f.seen, f.gone = q.taken, time.Time{}
		f.remark(f.Job, e)
		return End{}, false
	case f.gone.IsZero():
		f.gone, f.stirred = time.Now(), time.Now()
	}
	switch end = f.Job.judge(f.Task, e.state); {
	case end.Fate != Finished || progress == Stopping:
		return end, true
	case e.state == "" && q.taken.Sub(f.seen) < f.Memory:
		// Slurm keeps no record of a task that was cancelled while it waited.
		end, _ = endOfState("CANCELLED")
		return end, true
	case time.Since(f.gone) > 5*time.Second:
		f.sayOnce("files", "job %s has ended; waiting up to %v for its files to show here", f.Job.ID(), f.FileWait())
	}
	return End{Lost, fmt.Sprintf("has ended, and left no result within %v", f.FileWait())}, time.Since(f.gone) >= f.FileWait()
}
