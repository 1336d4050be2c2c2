package pgtest

import (
	"os"
	"os/user"
	"strconv"
	"syscall"
	"testing"

	"github.com/bolab-project/bolab/internal/testneed"
)

// handOver returns the attributes of a server in dir. PostgreSQL refuses to run as root.
func handOver(tb testing.TB, dir string) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Pdeathsig: syscall.Signal(Immediate)}
	if os.Geteuid() != 0 {
		return attributes
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		testneed.Lacking(tb, "postgres", "it cannot run as root, and there is no user postgres")
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	if err := os.Chown(dir, uid, gid); err != nil {
		tb.Fatal(err)
	}
	attributes.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return attributes
}
