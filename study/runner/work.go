package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

// ending is what came of a trial.
type ending struct {
	job    command.Job
	result command.Result
	// state is that in which the trial is left. It is pending only for a job that goes on without the run.
	state store.State
	// note says why a trial is lost.
	note string
	took time.Duration
	// batch is the trial's job in Slurm, if it has one.
	batch slurm.Job
	// err is a reason to end the run.
	err error
}

// measured returns the ending of a command that has run.
func measured(job command.Job, result command.Result, took time.Duration) ending {
	e := ending{job: job, result: result, state: store.Complete, took: took}
	if result.Failure != "" {
		e.state = store.Failed
	}
	return e
}

// unstarted returns the ending of a command that has not, and would not in another trial either.
func unstarted(job command.Job, err error) ending {
	return ending{job: job, state: store.Lost, note: err.Error(), err: fmt.Errorf("trial %d could not be started, and will be next time: %w", job.Trial, err)}
}

func (r *run) runHere(ctx context.Context, job command.Job) ending {
	began := time.Now()
	switch result, err := r.command.Run(ctx, job); {
	case err == nil:
		return measured(job, result, time.Since(began))
	case ctx.Err() == nil:
		return unstarted(job, err)
	}
	return ending{job: job, state: store.Lost, note: "interrupted"}
}

// record stores a trial's ending at once, however long the next suggestion is taking.
func (r *run) record(ctx context.Context, t study.Trial, e ending) ending {
	lasting := context.WithoutCancel(ctx)
	switch e.state {
	case store.Pending:
		return e
	case store.Lost:
		// If this fails, the next run finds the trial as this one has.
		_ = r.study.Abandon(lasting, t.Number, e.note)
		return e
	}
	if e.result.LogCut != "" {
		r.display.printf("the log of trial %d, %s, is cut short: %s", t.Number, e.job.Log(), e.result.LogCut)
	}
	report := e.report(r.study.Spec)
	switch _, _, err := r.study.Tell(lasting, t.Number, report, false); {
	case errors.Is(err, study.ErrConflict):
		r.display.printf("%v:\n  %s --amend", err, r.tellLine(t, report))
	case errors.Is(err, store.ErrGone):
		r.display.printf("the result of trial %d could not be stored, as the store is gone; this will add it to a new one:\n  %s", t.Number, r.addLine(t, report))
		e.err = fmt.Errorf("%w. If you put it back, the next run finds the results that it lacks in the trials' folders", err)
	case err != nil:
		// Printed now, as the other trials may run for hours yet.
		r.display.printf("the result of trial %d could not be stored; this will store it:\n  %s", t.Number, r.tellLine(t, report))
		e.err = fmt.Errorf("trial %d: %w", t.Number, err)
	}
	return e
}

func (e ending) report(file *spec.Study) study.Report {
	result := e.result
	if result.Failure != "" {
		return study.Report{Setting: file.Blank(), Failed: true, Note: view.FailureNote(result, logFrom(file.Dir, e.job))}
	}
	note := result.Flaw
	if result.LogCut != "" {
		note = strings.TrimPrefix(note+"; its log is cut short: "+result.LogCut, "; ")
	}
	values := maps.Clone(result.Values)
	for _, name := range file.Outcomes.Needed {
		values[name] = values.Get(name) // the command cannot be asked again for what it left out
	}
	return study.Report{Setting: file.Blank(), Values: values, Note: note}
}

// logFrom returns the path of a job's log from a folder, or "" if it has left none.
func logFrom(dir string, job command.Job) string {
	log, err := filepath.Abs(job.Log())
	if err != nil || !slurm.Exists(log) {
		return ""
	}
	return strings.TrimPrefix(log, dir+string(filepath.Separator))
}

// tellLine returns the shell command that stores a report.
func (r *run) tellLine(t study.Trial, report study.Report) string {
	return r.commandLine("tell", []string{strconv.Itoa(t.Number)}, report)
}

// addLine is like tellLine for a store that does not have the trial.
func (r *run) addLine(t study.Trial, report study.Report) string {
	var setting []string
	for j, name := range r.study.Spec.Space.Names() {
		if !math.IsNaN(t.Setting[j]) {
			setting = append(setting, name+"="+r.study.Spec.Space.Format(j, t.Setting[j]))
		}
	}
	return r.commandLine("add", setting, report)
}

func (r *run) commandLine(verb string, trial []string, report study.Report) string {
	words := slices.Concat([]string{"bolab", verb}, r.Names, trial, study.Assignments(r.study.Spec, report.Values))
	if report.Failed {
		words = append(words, "--failed")
	}
	return shell.Join(words)
}

func (e ending) summary(file *spec.Study) string {
	switch e.state {
	case store.Complete:
		t := study.Trial{Trial: store.Trial{Content: store.Content{State: e.state, Outcomes: e.result.Values}}, Setting: e.job.Setting}
		return strings.TrimSuffix(fmt.Sprintf("trial %d: %s in %s, %s", e.job.Trial, view.Result(file, t), brief(e.took), view.Breach(file, t)), ", ")
	case store.Failed:
		why := output.Harmless(view.Summary(e.result.Failure + "\n" + e.result.Tail))
		return fmt.Sprintf("trial %d failed after %s: %s (see %s)", e.job.Trial, brief(e.took), why, e.job.Log())
	}
	if e.batch != "" && e.err == nil {
		return fmt.Sprintf("trial %d is lost, and will run again: %s", e.job.Trial, view.Summary(e.note))
	}
	return fmt.Sprintf("trial %d is lost, and will run again", e.job.Trial)
}
