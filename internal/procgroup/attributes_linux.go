package procgroup

import "syscall"

// attributes asks for a new session, not only a new group: a background group
// that touches our terminal would be stopped, silently. The death signal covers
// the moment before the watchdog has heard of the group.
func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
