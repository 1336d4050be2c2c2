package command

import (
	"context"
	"time"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
)

// Job is one run of a command.
type Job struct {
	Setting space.Setting
	// Trial and Worker are only passed on to the command.
	Trial, Worker int
	// Dir is the trial's own folder, which Run creates. If it is empty, a
	// temporary one serves.
	Dir string
	// Tag is that of a [Folder].
	Tag string
	// Earlier holds the folders of the jobs that this one continues, the latest first, and Done is the fidelity that they
	// reached. The job starts afresh unless their checkpoints are here. A caller that knows where those are gives Shared instead.
	Earlier []Folder
	Shared  string
	Done    float64
}

// Result is what came of a job.
type Result struct {
	// Result is empty if the trial failed.
	outcome.Result
	// Failure is the kind of failure, in one line that has nothing of the command's output. It is empty for a success.
	Failure string
	// TimedOut reports that the failure is the command's timeout.
	TimedOut bool
	// Tail is a part of a failed trial's output. Its last line is the one that names the error.
	Tail string
	// LogCut is empty, or says why the log lacks the end of the output.
	LogCut string
}

// Call is a job with all that it needs of its command. It is plain data, so
// that another machine can run it, whatever becomes of the study's file.
type Call struct {
	Job
	// Line is the program with its arguments, Input its standard input and WorkDir the folder in which it runs.
	Line           []string
	Input, WorkDir string
	// Timeout, Outcomes and Fidelity are those of [Config].
	Timeout  time.Duration
	Outcomes outcome.Names
	Fidelity bool
	// ProgramVaries reports that a program which cannot be started is the setting's fault.
	ProgramVaries bool
}

// Call returns the call that runs a job.
func (c *Command) Call(job Job) Call {
	return Call{
		Job: job, Line: c.Line(job.Setting), Input: c.input(job.Setting), WorkDir: c.Dir,
		Timeout: c.Timeout, Outcomes: c.Outcomes, Fidelity: c.Fidelity, ProgramVaries: c.programVaries(),
	}
}

// Run runs a job here; see [Call.Run].
func (c *Command) Run(ctx context.Context, job Job) (Result, error) { return c.Call(job).Run(ctx) }

// Answer is what another machine says of a call.
type Answer struct {
	// Result is empty if the call was Interrupted, or if Unstarted says why the command could not be started.
	Result
	Interrupted bool
	Unstarted   string
	// Doubtful reports that a part of the command was ended from outside, perhaps for a reason that voids the result.
	Doubtful bool
	Took     time.Duration
}
