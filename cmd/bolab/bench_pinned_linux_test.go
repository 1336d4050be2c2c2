package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bolab-project/bolab/experiments"
)

// benchIn returns a bench of a file in a folder, with a worker for each processor unless the flags say otherwise.
func benchIn(tb testing.TB, dir, text string, flags ...string) *exec.Cmd {
	tb.Helper()
	if err := os.WriteFile(filepath.Join(dir, "e.yaml"), []byte(text), 0o666); err != nil {
		tb.Fatal(err)
	}
	cmd := exec.CommandContext(tb.Context(), "bolab", append([]string{"bench", "e.yaml", "--no-report", "--out", "out", "--workers", strconv.Itoa(runtime.NumCPU())}, flags...)...)
	cmd.Dir = dir
	return cmd
}

func procFile(pid, name string) string {
	text, _ := os.ReadFile(filepath.Join("/proc", pid, name)) // empty once the process is gone
	return string(text)
}

func procStatus(pid, key string) string {
	_, rest, _ := strings.Cut(procFile(pid, "status"), "\n"+key+":")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(value)
}

// family lists a process and its descendants.
func family(pid string) []string {
	children := map[string][]string{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		parent := procStatus(entry.Name(), "PPid")
		children[parent] = append(children[parent], entry.Name())
	}
	all := []string{pid}
	for i := 0; i < len(all); i++ { //nolint:intrange // The list grows.
		all = append(all, children[all[i]]...)
	}
	return all
}

func withArgument(pids []string, argument string) (found []string) {
	for _, pid := range pids {
		if strings.Contains(procFile(pid, "cmdline"), argument) {
			found = append(found, pid)
		}
	}
	return found
}

func needProcessors(t *testing.T) {
	if n := runtime.NumCPU(); n < 2 || n > 32 {
		t.Skip("needs 2 to 32 processors")
	}
}

func TestPinnedWorkersGiveTheSameBytes(t *testing.T) {
	needProcessors(t)
	const text = "{seeds: 6, budget: 14, problems: [gramacy, branin_currin], methods: {a: {}, b: {optimizer: tpe}, c: {optimizer: random}}}"
	var tables [2][]byte
	for k, flags := range [][]string{nil, {"--workers", "1"}} {
		dir := t.TempDir()
		said, err := benchIn(t, dir, text, flags...).CombinedOutput()
		if tables[k], _ = os.ReadFile(filepath.Join(dir, "out", "trials.csv")); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	if len(tables[0]) == 0 || !bytes.Equal(tables[0], tables[1]) {
		t.Error("trials.csv differs")
	}
}

func TestPinnedWorkersEndWithTheirBench(t *testing.T) {
	needProcessors(t)
	for _, c := range []struct {
		victim string
		signal syscall.Signal
		want   string
	}{
		{"e.yaml", syscall.SIGINT, "interrupted"}, {"e.yaml", syscall.SIGKILL, ""},
		{experiments.WorkerCommand, syscall.SIGKILL, "a worker ended"}, {experiments.WorkerCommand, syscall.SIGTERM, "told to stop"},
	} {
		var said strings.Builder
		cmd := benchIn(t, t.TempDir(), "{seeds: 32, budget: 5000, problems: [hartmann6], methods: {a: {surrogate: randomforest}}}")
		cmd.Stderr = &said
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var all []string
		allowed := map[string]bool{}
		await(t, "a plugin on each processor", func() bool {
			all = family(strconv.Itoa(cmd.Process.Pid))
			for _, pid := range withArgument(all, "--bolab-plugin=") {
				if list := procStatus(pid, "Cpus_allowed_list"); list != "" && !strings.ContainsAny(list, ",-") {
					allowed[list] = true
				}
			}
			return len(allowed) == runtime.NumCPU()
		})
		victim, _ := strconv.Atoi(withArgument(all, c.victim)[0])
		if err := syscall.Kill(victim, c.signal); err != nil {
			t.Fatal(err)
		}
		if err := cmd.Wait(); err == nil || !strings.Contains(said.String(), c.want) {
			t.Errorf("after %v to %s: %v, %s", c.signal, c.victim, err, &said)
		}
		await(t, "the end of every process", func() bool { return withArgument(all, "bolab") == nil })
	}
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for", what)
		}
	}
}

// BenchmarkManyRuns reports the most memory and descriptors that are held in each fifth of 5,000 runs.
// Only the bench's own memory, which has the results, should grow: not that of its workers and plugins.
func BenchmarkManyRuns(b *testing.B) {
	const runs, parts = 5000, 5
	for name, method := range map[string]string{"random": "{optimizer: random}", "cmaes": "{optimizer: cmaes}", "gp+ei": "{surrogate: gp, acquisition: ei}"} {
		b.Run(name, func(b *testing.B) {
			var own, others, descriptors [parts]float64
			for b.Loop() {
				dir := b.TempDir()
				cmd := benchIn(b, dir, "{seeds: {from: 1000, count: "+strconv.Itoa(runs)+"}, initial: 5, budget: 8, problems: [branin], methods: {m: "+method+"}}")
				if err := cmd.Start(); err != nil {
					b.Fatal(err)
				}
				for pid := strconv.Itoa(cmd.Process.Pid); procStatus(pid, "VmRSS") != ""; time.Sleep(50 * time.Millisecond) {
					stored, _ := filepath.Glob(filepath.Join(dir, "out", "runs", "*", "[0-9]*.json"))
					if part := len(stored) * parts / runs; part < parts {
						all, open := holdings(family(pid))
						bench, _ := holdings([]string{pid})
						own[part], others[part], descriptors[part] = max(own[part], bench), max(others[part], all-bench), max(descriptors[part], open)
					}
				}
				if err := cmd.Wait(); err != nil {
					b.Fatal(err)
				}
			}
			for part := range parts {
				upTo := strconv.Itoa((part + 1) * runs / parts)
				b.ReportMetric(own[part], "bench-MB-"+upTo)
				b.ReportMetric(others[part], "plugins-MB-"+upTo)
				b.ReportMetric(descriptors[part], "descriptors-"+upTo)
			}
		})
	}
}

// holdings adds up the processes' own memory, without the program's pages that they share, and their descriptors.
func holdings(pids []string) (megabytes, descriptors float64) {
	for _, pid := range pids {
		kilobytes, _ := strconv.ParseFloat(strings.TrimSuffix(procStatus(pid, "RssAnon"), " kB"), 64)
		open, _ := os.ReadDir(filepath.Join("/proc", pid, "fd"))
		megabytes, descriptors = megabytes+kilobytes/1024, descriptors+float64(len(open))
	}
	return megabytes, descriptors
}
