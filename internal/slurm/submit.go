package slurm

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/bolab-project/bolab/internal/shell"
)

// Request says what a job is to do.
type Request struct {
	// Command is the subcommand of this program that the job runs. It must call [Receive].
	Command string
	Order   any
	// Tasks, if not 0, makes the job an array with indices from 0. AtOnce, if not 0, limits the tasks that run at a time.
	Tasks, AtOnce int
}

// ErrTooMany is wrapped by the error for an array that would pass a limit on queued jobs.
var ErrTooMany = errors.New("too many jobs")

// doubt is how long a request that got no answer may still take effect: the default of MessageTimeout.
const doubt = 10 * time.Second

// Submit submits a job, once. It waits for a controller that is away, and for
// room in the queue unless a smaller array might fit. If ctx ends, the job may
// or may not exist, which [Cluster.Find] can tell.
func (c *Cluster) Submit(ctx context.Context, job Job, request Request) error {
	for began := time.Now(); ; {
		switch err := c.sbatch(ctx, job, request); {
		case err == nil || ctx.Err() != nil:
			return err
		case says(err, awayWords):
			c.away(err)
			if found, err := c.Find(ctx, job); found || err != nil {
				return err
			}
		case !says(err, fullWords):
			job.Retire()
			return err
		case request.Tasks > 1:
			job.Retire()
			return fmt.Errorf("%w: %w", ErrTooMany, err)
		default:
			job.Retire()
			c.sayOnce("full", "Slurm takes no more jobs for now, so bolab waits for room: %v", err)
		}
		if err := sleep(ctx, queuePause(began)); err != nil {
			return err
		}
	}
}

func (c *Cluster) sbatch(ctx context.Context, job Job, request Request) error {
	if err := write(job.path(orderFile), request.Order); err != nil {
		return err
	}
	log := job.logPattern(request.Tasks > 0)
	line := slices.Concat([]string{"sbatch", "--export=ALL"}, c.arguments,
		[]string{"--parsable", "--no-requeue", "--job-name=" + job.Name(), "--output=" + log, "--error=" + log, "--open-mode=append"})
	if request.Tasks > 0 {
		array := fmt.Sprint("--array=0-", request.Tasks-1)
		if request.AtOnce > 0 {
			array += fmt.Sprint("%", request.AtOnce)
		}
		line = append(line, array)
	}
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s %v\n", shell.Quote(c.program), request.Command, shell.Quote(string(job)), c.FileWait())
	out, err := c.run(ctx, script, line...)
	if err != nil {
		return err
	}
	// A site's wrapper may print lines of its own.
	if ids := regexp.MustCompile(`(?m)^\d+(;\S+)?$`).FindAllString(out, -1); ids != nil {
		job.record(ids[len(ids)-1])
		return nil
	}
	if found, err := c.Find(ctx, job); found || err != nil {
		return err
	}
	return fmt.Errorf("sbatch has made no job, and printed %.200q", out)
}

// Find reports whether a job has been submitted, even if that was cut short. Its only error is ctx's.
func (c *Cluster) Find(ctx context.Context, job Job) (bool, error) {
	began := time.Now()
	var answered time.Time // when the controller first did
	for job.ID() == "" {
		q := c.recent(ctx, began)
		if id := q.ids[job.Name()]; id != "" {
			job.record(id)
			break
		}
		if answered.IsZero() && q.taken.After(began) {
			answered = q.taken
		}
		if !answered.IsZero() && (q.taken.Sub(answered) >= doubt || !Exists(job.path(orderFile))) {
			return false, nil
		}
		if err := sleep(ctx, filePause(began)); err != nil {
			return false, err
		}
	}
	return true, nil
}
