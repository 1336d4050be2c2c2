package command

import (
	"context"
	"path/filepath"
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
	// Shared is empty, or the Dir of the first in the line of jobs that this one
	// continues, where they keep their checkpoints. Done is the fidelity that they reached.
	Shared string
	Done   float64
	// Tag becomes part of the result file's name, so that [Command.Recover]
	// never takes up a file that another job left in Dir.
	Tag string
}

// Log returns the path of the file that holds all of the job's output.
func (j Job) Log() string { return filepath.Join(j.Dir, "output.log") }

// Result is what came of a job.
type Result struct {
	// Result is empty if the trial failed.
	outcome.Result
	// Failure says in one line why the trial failed, and is empty if it did not.
	Failure string
	// Tail is the end of a failed trial's output.
	Tail string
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
