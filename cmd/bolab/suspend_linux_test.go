package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// TestSuspendedRunHoldsNobodyUp suspends a run that spends most of its time writing or choosing.
func TestSuspendedRunHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	f := newStudyFolder(t, studyLine+"\nbudget: 1000000\ncommand: [echo, '{x}']")
	run := f.command("run", "--workers=4", "--lease=200ms")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = run.Process.Kill(), run.Wait() }()
	await := func(what string, done func() bool) {
		for began := time.Now(); !done(); time.Sleep(2 * time.Millisecond) {
			if time.Since(began) > time.Minute {
				t.Fatal("the run never", what)
			}
		}
	}
	for range 10 {
		before, _ := filepath.Glob(filepath.Join(f.dir, "s.trials", "*"))
		await("went on", func() bool {
			now, _ := filepath.Glob(filepath.Join(f.dir, "s.trials", "*"))
			return len(now) > len(before)+4
		})
		_ = run.Process.Signal(syscall.SIGTSTP)
		await("stopped", func() bool {
			stat, _ := os.ReadFile(fmt.Sprint("/proc/", run.Process.Pid, "/stat"))
			return bytes.Contains(stat, []byte(") T "))
		})
		if trials := f.records("ask"); len(trials) != 1 {
			t.Fatalf("got %+v", trials)
		}
		_ = run.Process.Signal(syscall.SIGCONT)
	}
}
