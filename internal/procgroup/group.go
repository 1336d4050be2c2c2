package procgroup

import (
	"os/exec"
	"runtime"
	"sync"
	"time"
)

const (
	// drainLimit bounds the wait for output that an escaped descendant holds open.
	drainLimit = 500 * time.Millisecond
	// pollInterval paces the wait for descendants, whose end no call reports.
	pollInterval = 5 * time.Millisecond
)

// Group is a running command and its descendants. Its methods may be called
// concurrently and repeatedly.
type Group struct {
	done chan struct{}
	err  error

	mu       sync.Mutex
	members  *members  // nil once they are gone
	graceEnd time.Time // until then, descendants may outlive the command
}

// Start starts cmd in a new group, and takes over waiting for it. When the
// command exits, whatever is left of its group is killed.
//
// Start sets cmd.SysProcAttr. Take the command's output through writers, not
// through its pipe methods.
func Start(cmd *exec.Cmd) (*Group, error) {
	if cmd.WaitDelay == 0 {
		cmd.WaitDelay = drainLimit
	}
	g := &Group{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux ties the command's life to the thread that starts it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		g.members, err = start(cmd)
		started <- err
		if err == nil {
			g.reap(cmd)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return g, nil
}

func (g *Group) reap(cmd *exec.Cmd) {
	defer close(g.done)
	// cmd.Wait would also wait for descendants that hold the output open. So it
	// comes after their end, only to finish the copying, and finds no process.
	state, err := cmd.Process.Wait()
	for !g.finish() {
		time.Sleep(pollInterval)
	}
	_ = cmd.Wait()
	cmd.ProcessState, g.err = state, err
	if err == nil && !state.Success() {
		g.err = &exec.ExitError{ProcessState: state}
	}
}

// finish kills what is left of the group, unless that is still within its grace.
func (g *Group) finish() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Now().Before(g.graceEnd) && g.members.alive() {
		return false
	}
	g.members.kill()
	g.members.release()
	g.members = nil
	return true
}

// Done is closed once the group has ended and its output has been copied.
func (g *Group) Done() <-chan struct{} { return g.done }

// Wait waits until the group is done. It returns nil if the command succeeded,
// and an [*exec.ExitError] if it failed or was killed.
func (g *Group) Wait() error {
	<-g.done
	return g.err
}

// Terminate asks the whole group to end (SIGTERM, or Ctrl-Break on Windows),
// kills whatever remains after grace, and waits until the group is done.
func (g *Group) Terminate(grace time.Duration) {
	g.signal((*members).interrupt, time.Now().Add(grace))
	defer time.AfterFunc(grace, g.Kill).Stop()
	<-g.done
}

// Kill kills the whole group, and does not wait.
func (g *Group) Kill() { g.signal((*members).kill, time.Time{}) }

func (g *Group) signal(send func(*members), graceEnd time.Time) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.members != nil {
		g.graceEnd = graceEnd
		send(g.members)
	}
}
