package runner

import (
	"context"
	"errors"
	"time"

	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/study/command"
)

// JobCommand is the subcommand that must lead to [RunJob].
const JobCommand = "slurm-trial"

// order is what a trial's job is given.
type order struct {
	Call     command.Call
	FileWait time.Duration
}

// RunJob is what a trial's job does on its node. It needs neither the study's
// file nor its store. That the trial has failed is no error.
func RunJob(ctx context.Context, args [2]string) error {
	var o order
	job, err := slurm.Receive(ctx, args, &o)
	if err != nil {
		return err
	}
	if ours, err := job.Claim(); !ours || err != nil {
		return err
	}
	if len(o.Call.Earlier) > 0 {
		slurm.Await(ctx, o.Call.Earlier[0].Dir, o.FileWait)
	}
	began := time.Now()
	result, err := o.Call.Run(ctx)
	// The part that a log lacks may have told of a cancelled step.
	answer := command.Answer{Result: result, Took: time.Since(began), Doubtful: result.LogCut != "" || slurm.StepCancelled(o.Call.Log())}
	if err != nil {
		answer.Unstarted = err.Error()
	}
	if err := slurm.Interrupted(ctx); err != nil {
		// A command that is told to stop may print a number and exit with 0, but has not done its work.
		return errors.Join(err, job.Answer(command.Answer{Interrupted: true, Took: answer.Took}))
	}
	return job.Answer(answer)
}
