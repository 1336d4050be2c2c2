package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/spec"
)

// commandJobs runs a study's command for the trials of one run.
type commandJobs struct {
	study         *spec.Study
	worker, trial int
	// root is the folder that holds the checkpoints, which are known by the key of their setting less its fidelity.
	root        string
	checkpoints map[string]checkpoint
}

// checkpoint is the folder of a setting that can go on from the fidelity done.
type checkpoint struct {
	dir  string
	done float64
}

func (c *commandJobs) evaluate(ctx context.Context, setting space.Setting, _ core.Seed) (benchmarks.Result, error) {
	c.trial++
	result, err := c.run(ctx, command.Job{Setting: setting, Trial: c.trial, Worker: c.worker})
	switch {
	case err != nil || result.Failure != "":
		return benchmarks.Result{Failure: strings.TrimSpace(result.Failure + "\n" + result.Tail)}, err
	case result.Flaw != "":
		return benchmarks.Result{}, errors.New(result.Flaw)
	}
	measured := c.study.Measured(setting, result.Values)
	exact := benchmarks.Exact(measured.Outcomes...)
	exact.Errors, exact.Cost = measured.Errors, measured.Cost
	return exact, nil
}

// run runs a job, and again if Slurm stops a step of it, as what the command then leaves says nothing of the setting.
func (c *commandJobs) run(ctx context.Context, job command.Job) (command.Result, error) {
	const attempts = 3
	for range attempts {
		if result, stopped, err := c.attempt(ctx, job); !stopped || err != nil {
			return result, err
		}
	}
	return command.Result{Failure: fmt.Sprintf("a step that the command ran with srun was cancelled %d times in a row", attempts)}, nil
}

// attempt runs a job from its setting's checkpoint if there is one, and keeps its folder for as long as another could continue it.
func (c *commandJobs) attempt(ctx context.Context, job command.Job) (result command.Result, stopped bool, err error) {
	job.Dir = filepath.Join(c.root, strconv.Itoa(c.trial))
	key, effort := "", 0.0
	if c.study.Fidelity != nil {
		key, effort = job.Setting[:len(job.Setting)-1].Key(), c.study.Effort(job.Setting)
	}
	if earlier, found := c.checkpoints[key]; found && earlier.done < effort {
		job.Shared, job.Done = earlier.dir, earlier.done
		defer os.RemoveAll(job.Dir)
	}
	call := c.study.Command.Call(job)
	result, err = call.Run(ctx)
	stopped = !result.TimedOut && slurm.StepCancelled(call.Log())
	if dir := cmp.Or(job.Shared, job.Dir); err == nil && result.Failure == "" && !stopped && c.study.IsPartial(job.Setting) {
		c.checkpoints[key] = checkpoint{dir, effort}
	} else {
		delete(c.checkpoints, key)
		_ = os.RemoveAll(dir) // what is left goes with the root
	}
	return result, stopped, err
}
