package procgroup

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// attributes asks for a new session, not only a new group: a background group
// that touches our terminal would be stopped, silently. The death signal covers
// the moment before the watchdog has heard of the group.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func processesOf(session int) (pids []int) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(0)
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		if id, _ := unix.Getsid(pid); id == session {
			pids = append(pids, pid)
		}
	}
	return pids
}

// otherGroups returns the groups that a session has besides its first. The
// program timeout makes one, as do shells with job control.
func otherGroups(session int) (groups []int) {
	for _, pid := range processesOf(session) {
		if group, err := unix.Getpgid(pid); err == nil && group > 1 && group != session && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}

// isFiltering reports whether a session has a filter that is still passing output on, as tee is just
// after the end of a script with "exec > >(tee log)". The leader's input, if not nil, is no filter's.
func isFiltering(session int, leaderInput fs.FileInfo) bool {
	if syscall.Kill(-session, 0) != nil {
		return false
	}
	isBusy := func(pid int) bool { return isBusyFilter(pid, leaderInput) }
	// One look can miss the moment at which a filter hands over to the next.
	for range 2 {
		if slices.ContainsFunc(processesOf(session), isBusy) {
			return true
		}
	}
	return false
}

// isBusyFilter reports whether a process reads a pipe, and is either at work or bound to reach the pipe's end.
func isBusyFilter(pid int, leaderInput fs.FileInfo) bool {
	path := fmt.Sprintf("/proc/%d/fd/0", pid)
	if input, err := os.Stat(path); err != nil || input.Mode()&fs.ModeNamedPipe == 0 || os.SameFile(input, leaderInput) {
		return false
	}
	if state := stateOf(pid); state == 'R' || state == 'D' {
		return true
	}
	pipe, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(pipe)
	events := []unix.PollFd{{Fd: int32(pipe), Events: unix.POLLIN}}
	ready, _ := unix.Poll(events, 0)
	return ready > 0
}

// isDefunct reports whether a child has exited, whether or not it has been waited for.
func isDefunct(pid int) bool {
	var info unix.Siginfo
	err := unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil)
	return err == unix.ECHILD || info.Signo != 0
}

// stateOf returns field 3 of proc_pid_stat(5), which follows a name in brackets, or 0.
func stateOf(pid int) byte {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if i := bytes.LastIndexByte(stat, ')') + 2; i < len(stat) {
		return stat[i]
	}
	return 0
}
