package process

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
)

func (id *identity) addSystem() {
	id.Machine, id.Boot = readText("/etc/machine-id"), readText("/proc/sys/kernel/random/boot_id")
	id.Namespace, _ = os.Readlink("/proc/self/ns/pid")
	_, id.Start = stat(id.PID)
}

func (id identity) isRunning() bool {
	state, start := stat(id.PID)
	if state == "" { // /proc may hide other users' processes
		return !errors.Is(syscall.Kill(id.PID, 0), syscall.ESRCH)
	}
	return start == id.Start && state != "Z"
}

// stat returns fields 3 and 22 of proc_pid_stat(5), which follow a name in brackets.
func stat(pid int) (state, start string) {
	text := readText(fmt.Sprintf("/proc/%d/stat", pid))
	fields := strings.Fields(text[strings.LastIndexByte(text, ')')+1:])
	if len(fields) < 20 {
		return "", ""
	}
	return fields[0], fields[19]
}

func readText(path string) string {
	text, _ := os.ReadFile(path)
	return strings.TrimSpace(string(text))
}
