//go:build !linux

package pgtest

import (
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/bolab-project/bolab/internal/testneed"
)

func handOver(tb testing.TB, _ string) *syscall.SysProcAttr {
	if runtime.GOOS == "windows" || os.Geteuid() == 0 {
		testneed.Lacking(tb, "postgres", "a test cannot start it on Windows, nor here as root")
	}
	return nil
}
