package command

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// script returns a command that runs a script in a folder of its own, or skips the test if it lacks a program.
func script(t *testing.T, text string, needs ...string) *Command {
	for _, program := range append(needs, "bash") {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	c, _ := newCommand(t, "bash", "script")
	c.Dir, c.Fidelity = t.TempDir(), true
	if err := os.WriteFile(filepath.Join(c.Dir, "script"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return c
}

func run(t *testing.T, c *Command, job Job) Result {
	t.Helper()
	job.Setting = setting
	result, err := c.Run(t.Context(), job)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestResultIsWhatTheCommandLeftAtItsExit(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows what a command has left running")
	}
	const monitor = `setsid sh -c 'touch up; while kill -0 $0; do sleep 0.01; done; sleep 0.3; echo 99 > "$1"' $$ `
	const await = " & until test -e up; do sleep 0.01; done; "
	const filter = `exec > >(touch up; while read line; do sleep 0.1; echo $line; done); until test -e up; do sleep 0.01; done; `
	for name, text := range map[string]string{
		"a monitor prints":             monitor + "/dev/stdout" + await + "echo 0.25",
		"a monitor writes the file":    monitor + "$BOLAB_RESULT_FILE" + await + "echo 0.25",
		"a monitor shares the input":   "sh -c 'touch up; sleep 0.3; echo 99' <&0" + await + "echo 0.25",
		"a monitor has its own filter": "(echo 99; touch up; sleep 60) | tail -n 1" + await + "sleep 0.1; echo 0.25",
		"a filter lags behind":         filter + "echo 0.9; echo 0.25",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if result := run(t, script(t, text, "setsid"), Job{Dir: t.TempDir()}); result.Values["y"] != 0.25 {
				t.Errorf("got %+v", result)
			}
		})
	}
}

func TestOnlyACommandThatEndedWellIsRecovered(t *testing.T) {
	const write = `echo 1 > "$BOLAB_RESULT_FILE"; `
	for text, recovered := range map[string]bool{"echo 1": true, write: true, write + "exit 1": false, "echo nothing": false} {
		c, job := script(t, text), Job{Dir: t.TempDir(), Tag: "a"}
		if result := run(t, c, job); (result.Failure == "") != recovered {
			t.Errorf("%s gave %+v", text, result)
		}
		if got := c.Recover(job); (got["y"] == 1) != recovered {
			t.Errorf("%s left %v", text, got)
		}
		if job.Tag = "b"; c.Recover(job) != nil {
			t.Errorf("%s left a result for another job", text)
		}
	}

	c, job := script(t, "trap 'exit 0' TERM; "+write+"touch written; sleep 60 & wait"), Job{Setting: setting, Dir: t.TempDir()}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for !exists(filepath.Join(c.Dir, "written")) {
			time.Sleep(5 * time.Millisecond)
		}
		if got := c.Recover(job); got != nil {
			t.Errorf("a command that is still running left %v", got)
		}
		interrupt()
	}()
	if result, err := c.Run(ctx, job); err == nil || c.Recover(job) != nil {
		t.Errorf("a command that was told to stop gave %+v, and left %v", result, c.Recover(job))
	}
}

func TestPromotionContinuesOnlyItsOwnCheckpoints(t *testing.T) {
	// Each job prints the fidelity from which it goes on, and fails unless the checkpoint agrees.
	c := script(t, `cd "$BOLAB_TRIAL_DIR"; test "$(cat checkpoint || echo 0)" = $BOLAB_FIDELITY_DONE || exit 1
		echo $BOLAB_TRIAL > checkpoint; echo $BOLAB_FIDELITY_DONE`)
	for hosts, want := range map[string]string{"aaaa": "0123", "abbb": "0023", "abaa": "0003", "aabb": "0103"} {
		root, got := t.TempDir(), ""
		folder := func(host rune, trial int) string { return filepath.Join(root, string(host), strconv.Itoa(trial)) }
		for _, host := range "ab" {
			for trial := 1; trial <= len(hosts); trial++ {
				run(t, c, Job{Trial: 99, Dir: folder(host, trial), Tag: "-older"})
			}
		}
		for done, host := range hosts {
			job := Job{Trial: done + 1, Dir: folder(host, done+1), Tag: "-ours", Done: float64(done)}
			for earlier := done; earlier > 0; earlier-- {
				job.Earlier = append(job.Earlier, Folder{folder(host, earlier), job.Tag})
			}
			result := run(t, c, job)
			got += result.Failure + strconv.Itoa(int(result.Values["y"]))
		}
		if got != want {
			t.Errorf("on the hosts %s the rungs went on from %s, want %s", hosts, got, want)
		}
	}
}

// The files in testdata/crashes are what real programs wrote to standard error, after the line that is to be found.
func TestTailEndsWithTheLineThatNamesTheError(t *testing.T) {
	paths, _ := filepath.Glob("testdata/crashes/*")
	if len(paths) == 0 {
		t.Fatal("there are no crashes")
	}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		want, _, _ := strings.Cut(string(text), "\n")
		path, _ = filepath.Abs(path)
		crash := "tail -n +2 '" + path + "'"
		for _, text := range []string{"echo early; " + crash + " >&2; exit 1", crash + " >&2; echo late; exit 1", crash + "; exit 1"} {
			result := run(t, script(t, text), Job{})
			if !strings.HasSuffix("\n"+result.Tail, "\n"+want) || result.Failure != "exit status 1" {
				t.Errorf("%s gave %q, after\n%s", text, result.Failure, result.Tail)
			}
		}
	}
}

func TestKindOfFailureQuotesNoOutput(t *testing.T) {
	for _, text := range []string{
		"echo secret", `echo '{"secret": 1}'`, `echo '{"y": "secret"}'`, `echo '{secret'`, `echo secret > "$BOLAB_RESULT_FILE"`,
		"echo secret >&2", "echo secret; exit 1", "echo secret; echo nan", "echo 'KeyError: secret' >&2; echo epoch 3",
	} {
		if result := run(t, script(t, text), Job{}); result.Failure == "" || strings.Contains(result.Failure, "secret") || !strings.Contains(result.Tail, "secret") {
			t.Errorf("%s gave %+v", text, result)
		}
	}
}

func TestSecondPromotionNeverGoesOnFromAnOverwrittenCheckpoint(t *testing.T) {
	// Each job saves its fidelity, and prints that of the checkpoint which it takes for the one it was told of.
	for name, want := range map[string][2]float64{"last": {0, 0}, "deep/last": {0, 0}, "epoch-$1": {1, 1}} {
		c := script(t, `cd "$BOLAB_TRIAL_DIR"; mkdir -p deep; name() { echo `+name+`; }
			found=$(cat $(name $BOLAB_FIDELITY_DONE) || echo 0); echo $BOLAB_TRIAL > $(name $BOLAB_TRIAL)
			echo "{\"y\": $found, \"y_se\": $BOLAB_FIDELITY_DONE}"`)
		first := Folder{t.TempDir(), "-a"}
		run(t, c, Job{Trial: 1, Dir: first.Dir, Tag: first.Tag})
		for attempt, want := range [][2]float64{{1, 1}, want} {
			got := run(t, c, Job{Trial: 27, Dir: t.TempDir(), Done: 1, Earlier: []Folder{first}}).Values
			if [2]float64{got["y"], got["y_se"]} != want {
				t.Errorf("with checkpoints named %s, attempt %d gave %v, want %v", name, attempt+1, got, want)
			}
		}
	}
}
