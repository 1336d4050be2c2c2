package process

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

func (id *identity) addSystem() {
	id.Boot, _ = unix.Sysctl("kern.bootsessionuuid")
	id.Start = startOf(id.PID)
}

func (id identity) isRunning() bool {
	if start := startOf(id.PID); start != "" {
		return start == id.Start
	}
	return !errors.Is(unix.Kill(id.PID, 0), unix.ESRCH)
}

func startOf(pid int) string {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Proc.P_starttime.Nano())
}
