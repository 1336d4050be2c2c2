package experiments

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"

	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/plugins/host"
)

// WorkerCommand is the subcommand that must lead to [ServeWorker], in a program that sets Pin.
const WorkerCommand = "pinned-worker"

// pinned is a worker's own process, which keeps to one processor with its plugins. A search passes
// the turn between them hundreds of times a second, and that costs far more if it wakes another processor.
type pinned struct {
	posting  posting
	progress *progress.Display

	// These are nil until the first run.
	cmd     *exec.Cmd
	orders  io.WriteCloser
	reports *json.Decoder
}

// posting is the first thing that a pinned worker reads. An errand follows for each run.
type posting struct {
	// File is the experiment's, and Dir the start of its relative paths.
	File, Dir string
	Folder    results.Folder
	Processor int
	// Series is what the file must come to.
	Series []results.Series
}

// errand is a job as it is sent. In a verification its series has the stored ID, which may be out of date.
type errand struct {
	Series results.Series
	Seed   int
}

// report tells of a pinned worker's progress and, last of all for a run, of that.
type report struct {
	Units int
	Run   *results.Run `json:",omitempty"`
}

// isBuiltin reports whether e runs nothing but bolab. Other code may want more processors, or give results that depend on their number.
func (e *Experiment) isBuiltin() bool {
	for _, m := range e.methods {
		for _, spec := range m.specs {
			if slices.ContainsFunc([]*host.Spec{spec.Surrogate, spec.Acquisition, spec.Optimizer}, func(c *host.Spec) bool { return c != nil && c.Path != "" }) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(e.problems, func(p problem) bool { return !p.builtin })
}

// usesPlugins reports whether a job's method has parts. Without any, passing its run on would cost more than making it.
func (j job) usesPlugins() bool {
	spec := j.method.specs[j.problem.shape]
	return spec.Surrogate != nil || spec.Optimizer != nil
}

// run has the process do a job. If ctx ends, so does the process.
func (p *pinned) run(ctx context.Context, j job) (*results.Run, error) {
	if p.cmd == nil {
		if err := p.start(); err != nil {
			return nil, fmt.Errorf("starting a worker: %w", err)
		}
	}
	defer context.AfterFunc(ctx, func() { p.orders.Close() })()
	var r report
	for err := json.NewEncoder(p.orders).Encode(errand{j.series, j.seed}); r.Run == nil; p.progress.Add(r.Units) {
		if err != nil || p.reports.Decode(&r) != nil {
			// A worker exits with 0 only when it is asked to.
			cause := cmp.Or(p.close(), errors.New("it was told to stop"))
			return nil, fmt.Errorf("a worker ended in the middle of %s on %s: %w", j.series.Method, j.series.Problem, cause)
		}
	}
	return r.Run, nil
}

func (p *pinned) start() error {
	cmd := ownCommand(WorkerCommand)
	cmd.Stderr = p.progress
	orders, ordersErr := cmd.StdinPipe()
	reports, reportsErr := cmd.StdoutPipe()
	if err := cmp.Or(ordersErr, reportsErr); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	p.cmd, p.orders, p.reports = cmd, orders, json.NewDecoder(reports)
	return json.NewEncoder(orders).Encode(p.posting)
}

// close ends the process, if there is one, and returns how it ended.
func (p *pinned) close() error {
	if p.cmd == nil {
		return nil
	}
	defer func() { p.cmd = nil }()
	p.orders.Close()
	for p.reports.Decode(new(report)) == nil { // or it could wait for ever to write
	}
	return p.cmd.Wait()
}
