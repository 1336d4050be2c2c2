//go:build unix

package procgroup

import (
	"io/fs"
	"os/exec"
	"strconv"
	"syscall"
)

// members is a session, whose first process group has the same id.
type members struct {
	id int
}

func start(cmd *exec.Cmd) (*members, error) {
	if err := guard.ready(); err != nil {
		return nil, err
	}
	cmd.SysProcAttr = attributes()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	m := &members{id: cmd.Process.Pid}
	guard.hold(strconv.Itoa(m.id))
	return m, nil
}

// send reports whether anyone was left to receive the signal.
func (m *members) send(signal syscall.Signal) bool {
	received := syscall.Kill(-m.id, signal) == nil
	for _, group := range otherGroups(m.id) {
		received = syscall.Kill(-group, signal) == nil || received
	}
	return received
}

func (m *members) alive() bool { return m.send(0) }

func (m *members) filtering(input fs.FileInfo) bool { return isFiltering(m.id, input) }

func (m *members) leaderExited() bool { return isDefunct(m.id) }

func (m *members) interrupt() {
	m.send(syscall.SIGTERM)
	m.send(syscall.SIGCONT) // a stopped process cannot act on the first
}

func (m *members) kill() { m.send(syscall.SIGKILL) }

func (m *members) release() { guard.drop(strconv.Itoa(m.id)) }
