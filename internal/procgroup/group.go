package procgroup

import (
	"os/exec"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// filterLimit bounds the wait for filters to pass on the last of the command's output.
	filterLimit = 2 * time.Second
	// pollInterval paces the wait for descendants, whose end no call reports.
	pollInterval = 5 * time.Millisecond
)

// Group is a running command and its descendants. Its methods may be called
// concurrently and repeatedly.
type Group struct {
	done    chan struct{}
	err     error
	streams streams
	exited  atomic.Bool

	mu       sync.Mutex
	members  *members  // nil once they are gone
	graceEnd time.Time // until then, descendants may outlive the command
}

// Start starts cmd in a new group, and takes over waiting for it. When the
// command exits, its output ends and whatever is left of its group is killed.
//
// Start sets cmd.SysProcAttr. Take the command's output through writers that
// can be compared, not through its pipe methods.
func Start(cmd *exec.Cmd) (*Group, error) {
	g := &Group{done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux ties the command's life to the thread that starts it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := g.streams.connect(cmd)
		if err == nil {
			g.members, err = start(cmd)
		}
		started <- err
		if err == nil {
			g.reap(cmd)
		}
	}()
	if err := <-started; err != nil {
		g.streams.cut()
		return nil, err
	}
	return g, nil
}

func (g *Group) reap(cmd *exec.Cmd) {
	defer close(g.done)
	// cmd.Wait would close the input, which descendants may yet read. So it comes last, and finds no process.
	state, err := cmd.Process.Wait()
	g.exited.Store(true)
	for began := time.Now(); g.lingers(began); {
		time.Sleep(pollInterval)
	}
	g.streams.cut()
	g.finish()
	g.streams.copying.Wait()
	_ = cmd.Wait()
	cmd.ProcessState, g.err = state, err
	if err == nil && !state.Success() {
		g.err = &exec.ExitError{ProcessState: state}
	}
}

// lingers reports whether descendants of a command that exited at some time are still to be waited for.
func (g *Group) lingers(since time.Time) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return time.Now().Before(g.graceEnd) && g.members.alive() || time.Since(since) < filterLimit && g.members.filtering(g.streams.input)
}

// finish kills what is left of the group.
func (g *Group) finish() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.members.kill()
	g.members.release()
	g.members = nil
}

// Exited reports whether the command itself has ended. It may know that before the group
// is done, as just after this process has been suspended.
func (g *Group) Exited() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.exited.Load() || g.members.leaderExited()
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
