package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/procgroup"
	"github.com/bolab-project/bolab/study/outcome"
)

// Job is one run of a command.
type Job struct {
	Setting space.Setting
	// Trial and Worker are only passed on to the command.
	Trial, Worker int
	// Dir is the trial's own folder, which Run creates. If it is empty, a
	// temporary one serves.
	Dir string
	// Shared is empty, or the Dir of the first in the line of jobs that this one
	// continues, where they keep their checkpoints. Done is the fidelity that they reached.
	Shared string
	Done   float64
	// Tag becomes part of the result file's name, so that [Command.Recover]
	// never takes up a file that another job left in Dir.
	Tag string
}

// Log returns the path of the file that holds all of the job's output.
func (j Job) Log() string { return filepath.Join(j.Dir, "output.log") }

// Result is what came of a job.
type Result struct {
	// Result is empty if the trial failed.
	outcome.Result
	// Failure says in one line why the trial failed, and is empty if it did not.
	Failure string
	// Tail is the end of a failed trial's output.
	Tail string
}

// maxGrace is the longest that a command gets between SIGTERM and SIGKILL.
const maxGrace = 5 * time.Second

// Run runs the command, and leaves none of its processes behind. An error
// means that nothing was learnt about the setting: the command could not be
// started, or ctx ended first.
func (c *Command) Run(ctx context.Context, job Job) (Result, error) {
	var err error
	if job.Dir == "" {
		if job.Dir, err = os.MkdirTemp("", "bolab-trial-"); err != nil {
			return Result{}, err
		}
		defer os.RemoveAll(job.Dir)
	}
	if job.Dir, err = filepath.Abs(job.Dir); err != nil {
		return Result{}, err
	}
	if job.Shared == "" || !exists(job.Shared) {
		job.Shared, job.Done = job.Dir, 0 // without its checkpoints it must start afresh
	} else if job.Shared, err = filepath.Abs(job.Shared); err != nil {
		return Result{}, err
	}
	out, err := newOutput(job)
	if err != nil {
		return Result{}, err
	}
	defer out.close()
	group, err := c.start(job, out)
	if err != nil && c.programVaries() {
		return Result{Failure: err.Error()}, nil
	}
	if err != nil {
		return Result{}, err
	}
	failure, err := c.wait(ctx, group, job)
	if err != nil {
		return Result{}, err
	}
	var measured outcome.Result
	if failure == nil {
		measured, failure = c.result(job, &out.lastLine)
	}
	if failure != nil {
		job.distrustResult()
		return Result{Failure: failure.Error(), Tail: out.tail()}, nil
	}
	job.keepResult(measured.Values)
	return Result{Result: measured}, nil
}

func (c *Command) start(job Job, out *output) (*procgroup.Group, error) {
	line := c.Line(job.Setting)
	path, err := c.find(line[0])
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: path, Args: line, Dir: c.Dir,
		Stdin: strings.NewReader(c.input(job.Setting)), Stdout: io.MultiWriter(out, &out.lastLine), Stderr: out,
	}
	cmd.Env = append(cmd.Environ(),
		"BOLAB_TRIAL="+strconv.Itoa(job.Trial), "BOLAB_WORKER="+strconv.Itoa(job.Worker),
		"BOLAB_TRIAL_DIR="+job.Shared, "BOLAB_RESULT_FILE="+job.resultFile())
	if c.Fidelity {
		cmd.Env = append(cmd.Env, "BOLAB_FIDELITY_DONE="+strconv.FormatFloat(job.Done, 'f', -1, 64))
	}
	group, err := procgroup.Start(cmd)
	if exists(path) && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOEXEC)) {
		err = fmt.Errorf("%w; a script's first line must be #! and an interpreter that exists, with no carriage return", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %q: %w", line[0], err)
	}
	return group, nil
}

// wait waits for the command to end, and returns the reason if it failed.
func (c *Command) wait(ctx context.Context, group *procgroup.Group, job Job) (failure, err error) {
	grace := maxGrace
	var timeout <-chan time.Time
	if c.Timeout > 0 {
		timeout, grace = time.After(c.Timeout), min(grace, c.Timeout)
	}
	watch, written := time.Tick(lingering), false
	for {
		select {
		case <-group.Done():
			return explain(group.Wait()), nil
		case <-timeout:
			job.distrustResult()
			group.Terminate(grace)
			return fmt.Errorf("timed out after %v", c.Timeout), nil
		case <-ctx.Done():
			select {
			case <-group.Done():
				return group.Wait(), nil
			default:
			}
			job.distrustResult()
			group.Terminate(grace)
			return nil, ctx.Err()
		case <-watch:
			if written {
				job.distrustResult()
			}
			written = exists(job.resultFile())
		}
	}
}

// explain adds the usual cause to a SIGKILL, which leaves the command no time to give one.
func explain(failure error) error {
	if exit, ok := errors.AsType[*exec.ExitError](failure); ok {
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signal() == syscall.SIGKILL {
			return fmt.Errorf("%w, perhaps for lack of memory", failure)
		}
	}
	return failure
}
