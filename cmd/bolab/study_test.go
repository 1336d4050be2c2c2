package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bolab-project/bolab/study/store"
)

func TestStudyScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "study", map[string]func(*testscript.TestScript, bool, []string){
		"exits": studyExits, "gone": studyGone, "freeze": studyFreeze,
	})
}

// studyExits is "exits STATUS PROGRAM ARG...".
func studyExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// studyGone is "gone FILE": the process whose id is in the file has ended.
func studyGone(ts *testscript.TestScript, _ bool, args []string) {
	pid := strings.TrimSpace(ts.ReadFile(args[0]))
	for start := time.Now(); time.Since(start) < 5*time.Second; time.Sleep(10 * time.Millisecond) {
		stat, _ := os.ReadFile("/proc/" + pid + "/stat")
		if exec.Command("sh", "-c", "kill -0 "+pid).Run() != nil || bytes.Contains(stat, []byte(") Z ")) {
			return
		}
	}
	ts.Fatalf("process %s is still running", pid)
}

// studyFreeze is "freeze FILE STORE": it stops the process whose id is in the file, while that is not writing to the store.
func studyFreeze(ts *testscript.TestScript, _ bool, args []string) {
	s, err := store.Open(context.Background(), store.Location{Path: ts.MkAbs(args[1])}, false)
	ts.Check(err)
	defer s.Close()
	ts.Check(s.Write(context.Background(), 0, func(store.Snapshot) (store.Change, error) {
		return store.Change{}, ts.Exec("sh", "-c", "kill -STOP "+ts.ReadFile(args[0]))
	}))
}

// studyFolder is a folder in which to run bolab.
type studyFolder struct {
	testing.TB
	dir string
}

// newStudyFolder returns a folder with the given study as s.yaml.
func newStudyFolder(tb testing.TB, study string) studyFolder {
	f := studyFolder{tb, tb.TempDir()}
	f.write("s.yaml", study)
	return f
}

func (f studyFolder) write(name, text string) {
	f.Helper()
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o666); err != nil {
		f.Fatal(err)
	}
}

func (f studyFolder) read(name string) string {
	f.Helper()
	text, err := os.ReadFile(filepath.Join(f.dir, name))
	if err != nil {
		f.Fatal(err)
	}
	return string(text)
}

// command returns a command on s.yaml.
func (f studyFolder) command(verb string, args ...any) *exec.Cmd {
	cmd := exec.Command("bolab", verb, "s.yaml")
	for _, arg := range args {
		cmd.Args = append(cmd.Args, fmt.Sprint(arg))
	}
	cmd.Dir = f.dir
	return cmd
}

func (f studyFolder) do(verb string, args ...any) (stdout, stderr string) {
	f.Helper()
	var out, log strings.Builder
	cmd := f.command(verb, args...)
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); err != nil {
		f.Fatalf("%v: %v\n%s", cmd.Args, err, &log)
	}
	return out.String(), log.String()
}

// studyRecord is any record that a study's command prints.
type studyRecord struct {
	Trial, Continues   int
	State, Note, Best  string
	Parameters         map[string]any
	Outcomes           map[string]float64
	Mean, Lower, Upper float64
	Below              float64 `json:"p_below"`
	TrueMean           float64 `json:"true_mean"`
	TrueLower          float64 `json:"true_lower"`
	TrueUpper          float64 `json:"true_upper"`
	TrueBelow          float64 `json:"true_p_below"`
}

func (f studyFolder) records(verb string, args ...any) (records []studyRecord) {
	f.Helper()
	stdout, _ := f.do(verb, append(args, "--format=json")...)
	if err := json.Unmarshal([]byte(stdout), &records); err != nil {
		f.Fatalf("%v in %s", err, stdout)
	}
	return records
}

// points returns the settings of the trials with a result, in order.
func (f studyFolder) points() (points []string) {
	f.Helper()
	for _, r := range f.records("trials", "--state=complete,stopped") {
		points = append(points, fmt.Sprint(r.Parameters))
	}
	return points
}

func studyNeeds(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}
