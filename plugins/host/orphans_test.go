//go:build unix

package host

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bolab-project/bolab/plugins/sdk"
)

func init() {
	// A host that keeps the plugin in its second argument busy, until it is killed.
	roles["--host"] = func() {
		ctx, catalog := context.Background(), NewCatalog(os.Stderr)
		entry := must(catalog.Resolve(ctx, Ref{Kind: sdk.KindSurrogate, Plugin: os.Args[2]}))
		surrogate := must(catalog.pool.Surrogate(ctx, Spec{Entry: entry}))
		folder := surrogate.stream.process.runner.folder
		time.Sleep(60 * time.Millisecond) // for the plugin to fall idle
		time.AfterFunc(20*time.Millisecond, func() { fmt.Println(folder) })
		_, _ = surrogate.Fit(ctx, dataWith("spin"))
		time.Sleep(time.Minute)
	}
	// A wrapper that puts its plugin out of reach of signals to its group.
	roles["--escape"] = func() {
		cmd := exec.Command(must(os.Executable()), "--standalone")
		cmd.Stdout, cmd.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
		cmd.ExtraFiles = []*os.File{os.NewFile(7, "pulse")}
		panic(cmd.Run())
	}
}

// pulse returns shell text that gives a script's processes a pipe to hold, and
// a function that waits until none of them is left.
func pulse(t *testing.T) (hold string, waitForEnd func()) {
	path := filepath.Join(t.TempDir(), "pulse")
	must(0, syscall.Mkfifo(path, 0o600))
	ended := make(chan struct{})
	go func() {
		pipe := must(os.Open(path))
		defer pipe.Close()
		must(io.ReadAll(pipe))
		close(ended)
	}()
	return fmt.Sprintf("exec 7>'%s'; ", path), func() {
		t.Helper()
		select {
		case <-ended:
		case <-time.After(10 * time.Second):
			t.Error("a process is still running")
		}
	}
}

func TestPluginsDieWithTheirHost(t *testing.T) {
	for name, body := range map[string]string{
		"sdk":             `exec "$TEST" --standalone`,
		"foreign":         `exec "$TEST" --foreign`,
		"wrapper":         `trap '' TERM INT HUP; sleep 60 & "$TEST" --foreign`,
		"outside a group": `exec "$TEST" --escape`,
	} {
		t.Run(name, func(t *testing.T) {
			hold, waitForEnd := pulse(t)
			host := exec.Command(must(os.Executable()), "--host", wrapped(t, hold+body).Plugin)
			stdout := must(host.StdoutPipe())
			must(0, host.Start())
			folder := strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
			wantEqual(t, len(must(os.ReadDir(folder))), 1)

			must(0, host.Process.Kill())
			_ = host.Wait()
			waitForEnd()
			for tries := 0; exists(folder); tries++ {
				if tries == 2000 {
					t.Fatalf("%s is left", folder)
				}
				time.Sleep(5 * time.Millisecond)
			}
		})
	}
}

func TestFrozenPlugin(t *testing.T) {
	for name, end := range map[string]func(*bench, *Surrogate){
		"call": func(b *bench, s *Surrogate) {
			b.pool.patience = shortLimit
			var err error
			for tries := 0; err == nil && tries < 1000; tries++ { // the signal takes a moment to stop every thread
				_, err = s.Fit(b.ctx, dataWith(""))
			}
			wantError(b, err, true, "without an answer")
		},
		"close": func(b *bench, _ *Surrogate) { b.pool.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			hold, waitForEnd := pulse(t)
			entry := must(b.catalog.Resolve(b.ctx, wrapped(t, hold+`sleep 60 & "$TEST" --standalone`)))
			b.pool = b.catalog.pool
			surrogate := must(b.pool.Surrogate(b.ctx, Spec{Entry: entry}))
			pid := must(strconv.Atoi(must(surrogate.Fit(b.ctx, dataWith("pid"))).Note))
			must(0, syscall.Kill(pid, syscall.SIGSTOP))
			end(b, surrogate)
			waitForEnd()
		})
	}
}
