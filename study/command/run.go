package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/bolab-project/bolab/internal/procgroup"
)

// maxGrace is the longest that a command gets between SIGTERM and SIGKILL.
const maxGrace = 5 * time.Second

var errTimedOut = errors.New("timed out")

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
	if err := c.prepare(); err != nil {
		return Result{}, err
	}
	var out output
	if out.log.file, err = os.Create(c.Log()); err != nil {
		return Result{}, err
	}
	result, err := c.execute(ctx, &out)
	if result.LogCut = out.log.close(); err == nil && result.Failure == "" {
		c.keepFinal(result.Values)
	}
	return result, err
}

// execute holds the one rule for a result: it is what the command has left at the moment when, unasked, it exits with 0.
func (c Call) execute(ctx context.Context, out *output) (Result, error) {
	group, err := c.start(out)
	if err != nil && c.ProgramVaries {
		return Result{Failure: err.Error()}, nil
	}
	if err != nil {
		return Result{}, err
	}
	switch failure := c.wait(ctx, group); {
	case failure == nil:
		return c.result(out), nil
	case ctx.Err() != nil: // whatever is ending this process may have reached the command first
		return Result{}, ctx.Err()
	default:
		return Result{Failure: failure.Error(), TimedOut: errors.Is(failure, errTimedOut), Tail: out.tail()}, nil
	}
}

func (c Call) start(out *output) (*procgroup.Group, error) {
	path, err := find(c.Line[0], c.WorkDir)
	if err != nil {
		return nil, err
	}
	cmd := &exec.Cmd{
		Path: path, Args: c.Line, Dir: c.WorkDir,
		Stdin:  strings.NewReader(c.Input),
		Stdout: io.MultiWriter(&out.log, &out.stdout, &out.lastLine), Stderr: io.MultiWriter(&out.log, &out.stderr),
	}
	cmd.Env = append(cmd.Environ(),
		"BOLAB_TRIAL="+strconv.Itoa(c.Trial), "BOLAB_WORKER="+strconv.Itoa(c.Worker),
		"BOLAB_TRIAL_DIR="+c.Shared, "BOLAB_RESULT_FILE="+c.file(resultName))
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

// wait waits for the command to end, and returns nil if it has ended well by itself.
func (c Call) wait(ctx context.Context, group *procgroup.Group) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	grace := maxGrace
	var timeout <-chan struct{}
	if c.Timeout > 0 {
		timeout, grace = afterAwake(ctx, c.Timeout), min(grace, c.Timeout)
	}
	select {
	case <-group.Done():
	case <-timeout:
	case <-ctx.Done():
	}
	if group.Exited() {
		return explain(group.Wait())
	}
	group.Terminate(grace)
	return cmp.Or(ctx.Err(), fmt.Errorf("%w after %v", errTimedOut, c.Timeout))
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
