package runner

import (
	"fmt"
	"strings"
	"time"

	"github.com/bolab-project/bolab/study/store"
)

// maxFailures is the number of failed trials in a row that ends a run in which none has succeeded.
const maxFailures = 8

// watch notices a command that is broken, before it has burnt the budget.
type watch struct {
	started, finished int
	// busy is the time that the finished trials took.
	busy time.Duration
	// streak counts the failed trials since the last success, and last is the latest.
	streak int
	last   ending
	// tolerated is the streak that past successes make believable, beyond maxFailures.
	tolerated int
}

// ended takes note of a trial's end, and returns an error if the run should stop.
func (w *watch) ended(e ending) error {
	switch e.state {
	case store.Complete:
		// Where much of the space fails, long streaks are normal.
		w.tolerated, w.streak = max(w.tolerated, maxFailures*(1+w.streak)), 0
	case store.Failed:
		w.streak, w.last = w.streak+1, e
	default:
		return nil
	}
	w.finished, w.busy = w.finished+1, w.busy+e.took
	if e.result.Flaw != "" {
		return fmt.Errorf("stopped, as the command needs mending. Trial %d: %s\n"+
			"The rest of its result is stored, and 'bolab tell --amend' can add to it. Its log is %s", e.job.Trial, e.result.Flaw, e.job.Log())
	}
	if w.streak < maxFailures+w.tolerated {
		return nil
	}
	return w.failing(fmt.Sprintf("%d trials in a row have failed", w.streak))
}

// failing returns an error that shows the last failure.
func (w *watch) failing(reason string) error {
	e := w.last
	text := fmt.Sprintf("stopped, as %s. Trial %d: %s", reason, e.job.Trial, e.result.Failure)
	if e.result.Tail != "" {
		text += "\n  | " + strings.ReplaceAll(e.result.Tail, "\n", "\n  | ")
	}
	return fmt.Errorf("%s\nIts log is %s. If the command was at fault and not the settings, "+
		"'bolab tell --retract' takes the failed trials back", text, e.job.Log())
}

// pace estimates the time that a worker needs for a trial, or is 0 before the first has ended.
func (w *watch) pace(elapsed time.Duration, workers int) time.Duration {
	if w.finished == 0 {
		return 0
	}
	// The second counts the time between trials, which matters when they are short.
	return max(w.busy/time.Duration(w.finished), elapsed*time.Duration(min(workers, w.started))/time.Duration(w.started))
}
