package procgroup

import (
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

// otherGroups returns the groups that a session has besides its first. The
// program timeout makes one, as do shells with job control.
func otherGroups(session int) []int {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(0)
	var groups []int
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err != nil {
			continue
		}
		if id, _ := unix.Getsid(pid); id != session {
			continue
		}
		if group, err := unix.Getpgid(pid); err == nil && group > 1 && group != session && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
	}
	return groups
}
