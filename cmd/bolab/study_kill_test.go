package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// studyKiller kills commands at random moments.
type studyKiller struct {
	rng   *rand.Rand
	kills int
	// mark is in the environment of every process that the commands start.
	mark string
	// usual follows the time that each command needs, so that most kills land while it works.
	usual map[string]time.Duration
}

// try returns what a command printed, and whether it finished before it was killed.
func (k *studyKiller) try(f studyFolder, verb string, args ...any) (output string, finished bool) {
	var log bytes.Buffer
	cmd := f.command(verb, args...)
	cmd.Stderr, cmd.Env = &log, append(os.Environ(), k.mark)
	if err := cmd.Start(); err != nil {
		f.Fatal(err)
	}
	usual := cmp.Or(k.usual[verb], 50*time.Millisecond)
	defer time.AfterFunc(time.Duration(k.rng.Int64N(int64(usual))), func() { _ = cmd.Process.Kill() }).Stop()
	err := cmd.Wait()
	switch {
	case err == nil:
		k.usual[verb] = usual * 7 / 10
	case cmd.ProcessState.Exited():
		f.Fatalf("%v: %v\n%s", cmd.Args, err, &log)
	default:
		k.kills, k.usual[verb] = k.kills+1, usual*11/10
	}
	return log.String(), err == nil
}

// TestStudySurvivesKills makes BOLAB_TEST_KILLS kills, a third each in run, tell and import.
func TestStudySurvivesKills(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a killed process cannot be told from one that failed")
	}
	t.Parallel()
	total, _ := strconv.Atoi(cmp.Or(os.Getenv("BOLAB_TEST_KILLS"), "24"))
	k := &studyKiller{rng: rand.New(rand.NewPCG(1, 2)), mark: "BOLAB_TEST_MARK=" + t.TempDir(), usual: map[string]time.Duration{}}
	for third, kill := range []func(*testing.T, int){k.killRuns, k.killTells, k.killImports} {
		kill(t, total*(third+1)/3)
	}
	t.Logf("made %d kills", k.kills)
	for start := time.Now(); len(k.survivors()) > 0; time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 5*time.Second {
			t.Fatalf("these processes are left: %v", k.survivors())
		}
	}
}

// survivors lists the marked processes, where there is a /proc.
func (k *studyKiller) survivors() (paths []string) {
	all, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range all {
		if environment, _ := os.ReadFile(path); bytes.Contains(environment, []byte(k.mark)) {
			paths = append(paths, filepath.Dir(path))
		}
	}
	return paths
}

func (k *studyKiller) killRuns(t *testing.T, until int) {
	text := fmt.Sprintf(studyBranin, 20)
	calm := newStudyFolder(t, text)
	calm.do("run")
	for k.kills < until {
		f, log := newStudyFolder(t, text), ""
		k.usual["run"] = 150 * time.Millisecond
		for finished := false; !finished && k.kills < until; {
			var more string
			more, finished = k.try(f, "run")
			log += more
		}
		f.do("run")
		studyCompare(t, "a killed run", f.points(), calm.points())
		trials := f.records("trials")
		for _, match := range regexp.MustCompile(`trial (\d+): y=`).FindAllStringSubmatch(log, -1) {
			if number, _ := strconv.Atoi(match[1]); trials[number-1].State != "complete" {
				t.Errorf("the result of trial %d was shown, but it is %s", number, trials[number-1].State)
			}
		}
	}
}

const studyLine = "parameters: {x: {type: float, low: 0, high: 1}}\nobjectives: {y: minimize}\nmethod: {optimizer: random}"

func (k *studyKiller) killTells(t *testing.T, until int) {
	f, acknowledged := newStudyFolder(t, studyLine), map[int]bool{}
	f.do("ask", "-n", 4*until+20)
	for number := 1; k.kills < until; number++ {
		log, _ := k.try(f, "tell", number, number)
		acknowledged[number] = strings.Contains(log, "is complete")
	}
	for _, r := range f.records("trials") {
		if stored := r.State == "complete" && r.Outcomes["y"] == float64(r.Trial); !stored && (acknowledged[r.Trial] || r.State != "pending") {
			t.Errorf("acknowledged: %v; stored: %v", acknowledged[r.Trial], r)
		}
	}
}

func (k *studyKiller) killImports(t *testing.T, until int) {
	const rows = 200
	f, acknowledged := newStudyFolder(t, studyLine), map[float64]bool{}
	for file := 0.0; k.kills < until; file++ {
		sheet := "x,y\n"
		for range rows {
			sheet += fmt.Sprintln(k.rng.Float64(), ",", file)
		}
		f.write("rows.csv", sheet)
		log, _ := k.try(f, "import", "rows.csv")
		acknowledged[file] = strings.Contains(log, "added")
	}
	counts := map[float64]int{}
	for _, r := range f.records("trials") {
		counts[r.Outcomes["y"]]++
	}
	for file, wasAcknowledged := range acknowledged {
		if counts[file] != rows && (wasAcknowledged || counts[file] != 0) {
			t.Errorf("file %v has %d rows stored; acknowledged: %v", file, counts[file], wasAcknowledged)
		}
	}
}
