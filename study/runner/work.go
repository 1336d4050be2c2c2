package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

// ending is what came of a trial.
type ending struct {
	worker int
	job    command.Job
	result command.Result
	// state is that in which the command left the trial.
	state store.State
	took  time.Duration
	// err is a reason to end the run.
	err error
}

// work runs a trial and stores its result at once, however long the next suggestion is taking.
func (r *run) work(ctx context.Context, t study.Trial, worker int) ending {
	e, began := ending{worker: worker, job: r.study.Job(t), state: store.Complete}, time.Now()
	e.job.Worker = worker
	var err error
	e.result, err = r.command.Run(ctx, e.job)
	e.took = time.Since(began)
	lasting := context.WithoutCancel(ctx)
	if err != nil {
		note := "interrupted"
		if ctx.Err() == nil {
			note, e.err = err.Error(), fmt.Errorf("trial %d could not be started, and will be next time: %w", t.Number, err)
		}
		// If this fails, the trial is lost when the run ends.
		_ = r.study.Abandon(lasting, t.Number, note)
		e.state = store.Lost
		return e
	}
	report := newReport(r.study.Spec, e.result)
	if report.Failed {
		e.state = store.Failed
	}
	switch _, _, err = r.study.Tell(lasting, t.Number, report, false); {
	case errors.Is(err, study.ErrConflict):
		r.display.printf("%v:\n  %s --amend", err, r.tellLine(t, report))
	case err != nil:
		// Printed now, as the other trials may run for hours yet.
		r.display.printf("the result of trial %d could not be stored; this will store it:\n  %s", t.Number, r.tellLine(t, report))
		e.err = fmt.Errorf("trial %d: %w", t.Number, err)
	}
	return e
}

func newReport(file *spec.Study, result command.Result) study.Report {
	if result.Failure != "" {
		return study.Report{Setting: file.Blank(), Failed: true, Note: strings.TrimSpace(result.Failure + "\n" + result.Tail)}
	}
	values := maps.Clone(result.Values)
	for _, name := range file.Outcomes.Needed {
		values[name] = values.Get(name) // the command cannot be asked again for what it left out
	}
	return study.Report{Setting: file.Blank(), Values: values, Note: result.Flaw}
}

// tellLine returns the shell command that stores a report.
func (r *run) tellLine(t study.Trial, report study.Report) string {
	words := slices.Concat(r.Tell, []string{strconv.Itoa(t.Number)}, study.Assignments(r.study.Spec, report.Values))
	if report.Failed {
		words = append(words, "--failed")
	}
	for i, word := range words {
		words[i] = shell.Quote(word)
	}
	return strings.Join(words, " ")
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
	return fmt.Sprintf("trial %d is lost, and will run again", e.job.Trial)
}
