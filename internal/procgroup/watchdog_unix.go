//go:build unix

package procgroup

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// watchdogScript keeps a list by the lines "+ITEM" and "-ITEM", in which an item
// is a process group or an absolute path. At the end of its input it kills the
// groups (and their sessions, where pkill can) and removes the paths. A shell
// starts in a millisecond, weighs little, and asks nothing of the main function
// of programs that use this package.
const watchdogScript = `trap '' HUP INT TERM
set -f
IFS='
'
held=$IFS
while read -r line; do
	item=${line#?}
	case $line in
	+*) held=$held$item$IFS ;;
	-*) held=${held%%"$IFS$item$IFS"*}$IFS${held#*"$IFS$item$IFS"} ;;
	esac
done
for item in $held; do case $item in [1-9]*) kill -s KILL -- "-$item" ;; esac; done
for item in $held; do case $item in [1-9]*) pkill -KILL -s "$item" ;; esac; done
for item in $held; do case $item in /*) rm -rf "$item" || rm -rf "$item" ;; esac; done`

var guard watchdog

// watchdog is our end of the process that cleans up after our death.
type watchdog struct {
	mu      sync.Mutex
	held    map[string]bool
	process *os.Process
	input   io.WriteCloser // nil while none runs
}

// RemoveOnExit has folder removed when this process ends, however it ends,
// unless cancel is called first. On Windows it does nothing.
func RemoveOnExit(folder string) (cancel func(), err error) {
	if !filepath.IsAbs(folder) || strings.Contains(folder, "\n") {
		return nil, fmt.Errorf("cannot watch the folder %q: its path must be absolute and on one line", folder)
	}
	if err := guard.ready(); err != nil {
		return nil, err
	}
	guard.hold(folder)
	return func() { guard.drop(folder) }, nil
}

// ready makes sure that a watchdog runs.
func (w *watchdog) ready() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.input != nil {
		return nil
	}
	return w.start()
}

// start starts a watchdog and tells it all that is held.
func (w *watchdog) start() error {
	cmd := exec.Command("/bin/sh", "-c", watchdogScript, "watchdog")
	cmd.Dir, cmd.Env = "/", []string{"PATH=/usr/bin:/bin:/run/current-system/sw/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil // a bare container has no shell, and ends its processes itself
	}
	if err != nil {
		return fmt.Errorf("starting the watchdog: %w", err)
	}
	w.process, w.input = cmd.Process, input
	for item := range w.held {
		w.tell("+", item)
	}
	go w.replaceAfter(cmd)
	return nil
}

// replaceAfter starts another watchdog if someone kills this one.
func (w *watchdog) replaceAfter(cmd *exec.Cmd) {
	_ = cmd.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.input = nil
	if killed := cmd.ProcessState.ExitCode() < 0; killed && len(w.held) > 0 {
		_ = w.start() // the next call of ready tries again, and reports
	}
}

func (w *watchdog) hold(item string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held == nil {
		w.held = map[string]bool{}
	}
	if !w.held[item] {
		w.held[item] = true
		w.tell("+", item)
	}
}

func (w *watchdog) drop(item string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held[item] {
		delete(w.held, item)
		w.tell("-", item)
	}
}

// tell fails only if the watchdog is dead, and then its successor is told.
func (w *watchdog) tell(change, item string) {
	if w.input != nil {
		_, _ = io.WriteString(w.input, change+item+"\n")
	}
}
