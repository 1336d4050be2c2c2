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

	"github.com/bolab-project/bolab/internal/procgroup"
	"github.com/bolab-project/bolab/study/outcome"
)

// maxGrace is the longest that a command gets between SIGTERM and SIGKILL.
const maxGrace = 5 * time.Second

// Run makes the call, and leaves none of its processes behind. An error
// means that nothing was learnt about the setting: the command could not be
// started, or ctx ended first.
func (c Call) Run(ctx context.Context) (Result, error) {
	var err error
	if c.Dir == "" {
		if c.Dir, err = os.MkdirTemp("", "bolab-trial-"); err != nil {
			return Result{}, err
		}
		defer os.RemoveAll(c.Dir)
	}
	if c.Dir, err = filepath.Abs(c.Dir); err != nil {
		return Result{}, err
	}
	if c.Shared == "" || !exists(c.Shared) {
		c.Shared, c.Done = c.Dir, 0 // without its checkpoints it must start afresh
	} else if c.Shared, err = filepath.Abs(c.Shared); err != nil {
		return Result{}, err
	}
	out, err := newOutput(c.Job)
	if err != nil {
		return Result{}, err
	}
	defer out.close()
	group, err := c.start(out)
	if err != nil && c.ProgramVaries {
		return Result{Failure: err.Error()}, nil
	}
	if err != nil {
		return Result{}, err
	}
	failure, err := c.wait(ctx, group)
	if err != nil {
		return Result{}, err
	}
	var measured outcome.Result
	if failure == nil {
		measured, failure = c.result(&out.lastLine)
	}
	if failure != nil {
		c.distrustResult()
		return Result{Failure: failure.Error(), Tail: out.tail()}, nil
	}
	c.keepResult(measured.Values)
	return Result{Result: measured}, nil
}

func (c Call) start(out *output) (*procgroup.Group, error) {
	path, err := find(c.Line[0], c.WorkDir)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: path, Args: c.Line, Dir: c.WorkDir,
		Stdin: strings.NewReader(c.Input), Stdout: io.MultiWriter(out, &out.lastLine), Stderr: out,
	}
	cmd.Env = append(cmd.Environ(),
		"BOLAB_TRIAL="+strconv.Itoa(c.Trial), "BOLAB_WORKER="+strconv.Itoa(c.Worker),
		"BOLAB_TRIAL_DIR="+c.Shared, "BOLAB_RESULT_FILE="+c.resultFile())
	if c.Fidelity {
		cmd.Env = append(cmd.Env, "BOLAB_FIDELITY_DONE="+strconv.FormatFloat(c.Done, 'f', -1, 64))
	}
	group, err := procgroup.Start(cmd)
	if exists(path) && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOEXEC)) {
		err = fmt.Errorf("%w; a script's first line must be #! and an interpreter that exists, with no carriage return", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %q: %w", c.Line[0], err)
	}
	return group, nil
}

// wait waits for the command to end, and returns the reason if it failed.
func (c Call) wait(ctx context.Context, group *procgroup.Group) (failure, err error) {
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
			c.distrustResult()
			group.Terminate(grace)
			return fmt.Errorf("timed out after %v", c.Timeout), nil
		case <-ctx.Done():
			select {
			case <-group.Done():
				return group.Wait(), nil
			default:
			}
			c.distrustResult()
			group.Terminate(grace)
			return nil, ctx.Err()
		case <-watch:
			if written {
				c.distrustResult()
			}
			written = exists(c.resultFile())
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
