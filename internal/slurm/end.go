package slurm

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
)

// Fate is the way in which a job has ended.
type Fate int

// The fates.
const (
	// Finished jobs have left their files, and Slurm has nothing to add.
	Finished Fate = iota
	// Lost jobs were ended by something that says nothing of their work, or have left no trace.
	Lost
	Cancelled
	// Exceeded jobs ran out of time or memory.
	Exceeded
	// Crashed jobs exited with an error or could not be launched.
	Crashed
)

// MaxLosses is the number of jobs that may be lost on one piece of work before it is given up.
const MaxLosses = 5

// End is a job's fate, with a phrase such as "was pre-empted".
type End struct {
	Fate Fate
	// Cause is empty for a job that has finished, unless Slurm has confirmed that.
	Cause string
}

// ends lists the states in which a job has ended. Some have words by which a
// node tells of them in the log, which remains once squeue has forgotten the job.
var ends = [...]struct {
	state, words string
	End
}{
	{"OUT_OF_MEMORY", `Detected \d+ oom.kill event|exceeded (job |virtual )?memory limit`, End{Exceeded, "ran out of memory"}},
	{"TIMEOUT", `CANCELLED AT .* DUE TO TIME LIMIT`, End{Exceeded, "reached its time limit"}},
	{"PREEMPTED", `CANCELLED AT .* DUE TO PREEMPTION`, End{Lost, "was pre-empted"}},
	{"NODE_FAIL", `CANCELLED AT .* DUE TO NODE FAILURE`, End{Lost, "lost its node"}},
	{"CANCELLED", `CANCELLED AT `, End{Cancelled, "was cancelled"}},
	{"BOOT_FAIL", "", End{Lost, "had a node that did not boot"}},
	{"DEADLINE", "", End{Cancelled, "could not meet its deadline"}},
	{"FAILED", "", End{Crashed, "failed"}},
	{"COMPLETED", "", End{Finished, "completed"}},
}

func endOfState(state string) (End, bool) {
	for _, e := range ends {
		if e.state == state {
			return e.End, true
		}
	}
	return End{}, false
}

// judge returns the end of a task that is in a final state, or in none as it is not listed.
func (j Job) judge(task int, state string) End {
	end, _ := endOfState(state)
	// Where Slurm polls for memory, it calls a job that has too much cancelled or failed.
	vague := state == "" || end.Fate == Cancelled || end.Fate == Crashed
	if !vague || task != Whole && j.sharesLog() {
		return end
	}
	log := tail(j.Log(task))
	for _, e := range ends {
		if e.words != "" && regexp.MustCompile("(?i)"+e.words).MatchString(log) {
			return e.End
		}
	}
	return end
}

// StepCancelled reports whether a command's log says that Slurm ended something which it ran with srun.
// That is the only sign within a job that the grace of its pre-emption has begun, but it can have other causes.
func StepCancelled(log string) bool {
	return regexp.MustCompile(`\*\*\* STEP \S+ ON \S+ CANCELLED AT `).MatchString(tail(log))
}

func tail(path string) string {
	const most = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-most, io.SeekEnd) // a shorter file is read from its start
	text, _ := io.ReadAll(io.LimitReader(file, most))
	return string(text)
}

// Trouble says what is known of why a task has crashed.
func (j Job) Trouble(task int) string {
	if !Exists(j.Log(task)) {
		return "it has left no log; the nodes must be able to write to " + filepath.Dir(string(j))
	}
	log := strings.TrimSpace(tail(j.Log(task)))
	return strings.TrimSpace(fmt.Sprintf("%.500s (see %s)", output.Harmless(log[strings.LastIndexByte(log, '\n')+1:]), j.Log(task)))
}
