package experiments

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// processors lists those on which this process may run.
func processors() (all []int) {
	var set unix.CPUSet
	_ = unix.SchedGetaffinity(0, &set) // the set then stays empty
	for cpu := range 8 * int(unsafe.Sizeof(set)) {
		if set.IsSet(cpu) {
			all = append(all, cpu)
		}
	}
	return all
}

// keepTo confines this process, and those that it starts, to a processor. A failure costs only speed.
func keepTo(cpu int) {
	runtime.GOMAXPROCS(1)
	var set unix.CPUSet
	set.Set(cpu)
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		if id, err := strconv.Atoi(thread.Name()); err == nil {
			_ = unix.SchedSetaffinity(id, &set)
		}
	}
}

// ownCommand runs the very code that is running, even after an upgrade, out of reach of Ctrl-C.
func ownCommand(name string) *exec.Cmd {
	return &exec.Cmd{Path: "/proc/self/exe", Args: []string{os.Args[0], name}, SysProcAttr: &syscall.SysProcAttr{Setsid: true}}
}
