//go:build unix

package procgroup

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "--owner" {
		own(os.Args[2], os.Args[3])
	}
	os.Exit(m.Run())
}

// own runs a script and guards two folders, one only for a while, until it is killed.
func own(script, folder string) {
	cancel := must(RemoveOnExit(filepath.Join(folder, "kept")))
	must(RemoveOnExit(filepath.Join(folder, awkwardName)))
	must(0, must(Start(exec.Command("true"))).Wait())
	cancel()
	cmd := exec.Command("sh", "-c", script)
	cmd.Stdout = os.Stdout
	must(Start(cmd))
	fmt.Println("ready")
	time.Sleep(time.Minute)
}

const awkwardName = `k* '$(x)" \`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// pipeline reads what a command and its descendants print, which ends when they all have.
type pipeline struct {
	*bufio.Reader
	t *testing.T
}

func watch(t *testing.T, cmd *exec.Cmd, start func()) pipeline {
	reader, writer, _ := os.Pipe()
	t.Cleanup(func() { reader.Close() })
	must(0, reader.SetDeadline(time.Now().Add(20*time.Second)))
	cmd.Stdout = writer
	start()
	writer.Close()
	p := pipeline{bufio.NewReader(reader), t}
	p.awaitReady()
	return p
}

func (p pipeline) awaitReady() {
	if line, err := p.ReadString('\n'); line != "ready\n" {
		p.t.Fatalf("read %q: %v", line, err)
	}
}

func (p pipeline) rest() string {
	text, err := io.ReadAll(p)
	if err != nil {
		p.t.Errorf("a process is still running: %v", err)
	}
	return string(text)
}

func startScript(t *testing.T, script string) (g *Group, p pipeline) {
	cmd := exec.Command("sh", "-c", script)
	p = watch(t, cmd, func() { g = must(Start(cmd)) })
	return g, p
}

func TestExitEndsDescendants(t *testing.T) {
	var output bytes.Buffer
	cmd := exec.Command("sh", "-c", "sleep 60 & echo result; exit 3")
	cmd.Stdout = &output
	exit, ok := errors.AsType[*exec.ExitError](must(Start(cmd)).Wait())
	if !ok || exit.ExitCode() != 3 || cmd.ProcessState.ExitCode() != 3 || output.String() != "result\n" {
		t.Errorf("got %v and %q", exit, &output)
	}
}

func TestStartFailure(t *testing.T) {
	if _, err := Start(exec.Command("/no/such/program")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestTerminateKillsTheStubborn(t *testing.T) {
	g, p := startScript(t, `trap '' TERM; sleep 60 & echo ready; wait`)
	g.Terminate(20 * time.Millisecond)
	p.rest()
	if err := g.Wait(); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Errorf("got %v", err)
	}
	g.Terminate(time.Hour)
	g.Kill()
}

func TestGraceCoversDescendants(t *testing.T) {
	g, p := startScript(t, `sh -c 'trap "sleep 0.05; echo saved; exit" TERM; echo ready; while :; do sleep 0.01; done' & wait`)
	go g.Terminate(time.Minute)
	if got := p.rest(); got != "saved\n" {
		t.Errorf("got %q", got)
	}
	g.Kill()
}

// inOwnGroup is a script whose child leaves the first process group.
const inOwnGroup = `timeout 60 sh -c 'echo ready; sleep 60' & wait`

func needOwnGroup(t *testing.T, programs ...string) {
	for _, program := range append(programs, "timeout") {
		if _, err := exec.LookPath(program); err != nil || runtime.GOOS != "linux" {
			t.Skipf("needs Linux and %s", program)
		}
	}
}

func TestKillReachesTheWholeSession(t *testing.T) {
	needOwnGroup(t)
	g, p := startScript(t, inOwnGroup)
	g.Kill()
	p.rest()
}

func TestOwnerIsKilled(t *testing.T) {
	for name, script := range map[string]string{"group": `trap '' TERM HUP; sleep 60 & echo ready; wait`, "session": inOwnGroup} {
		t.Run(name, func(t *testing.T) {
			if script == inOwnGroup {
				needOwnGroup(t, "pkill")
			}
			folder := t.TempDir()
			kept, doomed := filepath.Join(folder, "kept"), filepath.Join(folder, awkwardName)
			must(0, errors.Join(os.Mkdir(kept, 0o700), os.MkdirAll(filepath.Join(doomed, "inner"), 0o700)))
			owner := exec.Command(must(os.Executable()), "--owner", script, folder)
			p := watch(t, owner, func() { must(0, owner.Start()) })
			p.awaitReady()

			must(0, owner.Process.Kill())
			_ = owner.Wait()
			p.rest()
			for tries := 0; len(must(os.ReadDir(folder))) > 1 && tries < 2000; tries++ {
				time.Sleep(5 * time.Millisecond)
			}
			if left := must(os.ReadDir(folder)); len(left) != 1 || left[0].Name() != "kept" {
				t.Errorf("left: %v", left)
			}
		})
	}
}

func TestKilledWatchdogIsReplaced(t *testing.T) {
	folder := t.TempDir()
	var w watchdog
	must(0, w.ready())
	w.hold(folder)
	first := w.process
	must(0, first.Kill())
	for range 2000 {
		w.mu.Lock()
		if w.process != first && w.input != nil {
			w.input.Close() // as our death would
		}
		w.mu.Unlock()
		if _, err := os.Stat(folder); err != nil {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
	t.Error("the folder is left")
}

func TestRemoveOnExitRefusesUnsafePaths(t *testing.T) {
	for _, path := range []string{"relative", t.TempDir() + "/a\nb"} {
		if _, err := RemoveOnExit(path); err == nil {
			t.Errorf("%q was accepted", path)
		}
	}
}

func TestOutputEndsAtTheMarkHoweverItIsRead(t *testing.T) {
	const text, mark = "a\x00\x00en\x00", "\x00end"
	for _, read := range []func(io.Reader) io.Reader{iotest.OneByteReader, iotest.HalfReader} {
		var got strings.Builder
		if copyUntil(&got, read(strings.NewReader(text+mark+"late")), []byte(mark)); got.String() != text {
			t.Errorf("got %q", &got)
		}
	}
}
