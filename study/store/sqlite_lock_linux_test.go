//go:build amd64 || arm64

package store

import (
	"errors"
	"path/filepath"
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// withoutLocks makes every call for a file's lock fail on the caller's thread, which ends with its goroutine.
func withoutLocks(t *testing.T, failure unix.Errno) {
	const load, equals, give = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_RET
	const number, secondArgument = 0, 24
	filter := []unix.SockFilter{
		{Code: load, K: number},
		{Code: equals, K: unix.SYS_FCNTL, Jf: 4},
		{Code: load, K: secondArgument},
		{Code: equals, K: unix.F_SETLK, Jt: 1},
		{Code: equals, K: unix.F_OFD_SETLK, Jf: 1},
		{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(failure)},
		{Code: give, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	check(t, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
	if _, _, err := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(&program))); err != 0 {
		t.Skip(err)
	}
}

func TestMissingLocksAreNamed(t *testing.T) {
	for name, failure := range map[string]unix.Errno{"Lustre without flock": unix.ENOSYS, "NFS without its lock service": unix.ENOLCK} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withoutLocks(t, failure)
			if _, err := Open(t.Context(), Location{Path: filepath.Join(t.TempDir(), "s.db")}, true); !errors.Is(err, errNoLocks) {
				t.Errorf("got %v", err)
			}
		})
	}
}
