package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/study/spec"
)

// A few lines of constraints can take minutes to load, and nothing interrupts that but the end of
// the process. So a definition that might be costly is first tried in a process of its own.

const (
	rehearsalFlag = "--bolab-rehearsal"
	// tooSlow is the exit status of a rehearsal that has run out of time.
	tooSlow = 3
	// alwaysQuick is the size up to which a file without expressions needs no rehearsal.
	alwaysQuick = 8 << 10
	// rehearsalLimit is the time in which a definition must load and yield a sample of settings.
	rehearsalLimit = 5 * time.Second
)

// ServeRehearsal must come early in main, or in TestMain. If a service has started this
// process to try out a definition, it does so and exits. Otherwise it returns at once.
func ServeRehearsal() {
	if len(os.Args) != 3 || os.Args[1] != rehearsalFlag {
		return
	}
	// The process keeps its own time, so that it also ends if the service is killed.
	limit, _ := time.ParseDuration(os.Args[2])
	time.AfterFunc(limit, func() { os.Exit(tooSlow) })
	text, _ := io.ReadAll(os.Stdin)
	// The service finds any mistake for itself.
	if file, err := spec.Parse(sentName, text); err == nil {
		const sample = 64 // the least that a suggestion draws
		file.Space.Sample(core.Seed(0).Rand(), sample)
	}
	os.Exit(0)
}

// rehearse returns an error unless a study file loads in time, which is at most half of what the request has left.
func rehearse(ctx context.Context, text []byte) error {
	limit := rehearsalLimit
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2).Round(time.Millisecond)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, self, rehearsalFlag, limit.String())
	command.Stdin = bytes.NewReader(text)
	err = command.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == tooSlow {
		return malformed("the definition is too costly: reading it and finding settings that meet its constraints took over %v", limit)
	}
	if err != nil {
		return fmt.Errorf("trying the definition out: %w", errors.Join(ctx.Err(), err))
	}
	return nil
}
