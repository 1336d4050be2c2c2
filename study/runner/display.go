package runner

import (
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8/decor"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/internal/statusbar"
	"github.com/bolab-project/bolab/study/view"
)

// Display shows a run's progress: a line for each event, and the study's status
// in a bar below them on a terminal, or at the end of a line anywhere else. It
// is also a writer of whole lines, and is safe for concurrent use.
type Display struct {
	*statusbar.Writer
	status atomic.Pointer[status]
}

// status is how far a study has come.
type status struct {
	// total is 0 if there is no budget.
	done, total int
	// cost is that of the trials handed out, and costBudget is 0 if there is none.
	cost, costBudget float64
	standing         string
	// left is the time to the end as of at, or 0 if that is unknown.
	left time.Duration
	at   time.Time
}

func (s *status) String() string {
	text := fmt.Sprint(s.done, " done")
	if s.total > 0 {
		text = fmt.Sprintf("%d/%d", s.done, s.total)
	}
	if s.costBudget > 0 {
		text += fmt.Sprintf(", cost %s/%s", output.Text(s.cost, view.Digits), output.Text(s.costBudget, 0))
	}
	if s.standing != "" {
		text += ", " + s.standing
	}
	if left := s.left - time.Since(s.at); left >= time.Second {
		text += ", about " + brief(left.Round(time.Second)) + " left"
	}
	return text
}

// brief writes a duration to two or three digits.
func brief(d time.Duration) string {
	switch {
	case d >= 10*time.Minute:
		return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
	case d >= 10*time.Second:
		return d.Round(time.Second).String()
	case d >= time.Second:
		return d.Round(time.Second / 10).String()
	}
	return d.Round(time.Millisecond).String()
}

// NewDisplay returns a display on out.
func NewDisplay(out io.Writer) *Display {
	d := &Display{Writer: statusbar.New(out)}
	d.status.Store(&status{})
	return d
}

func (d *Display) start() {
	d.Show(decor.Any(func(decor.Statistics) string { return d.status.Load().String() }))
}

func (d *Display) show(s status) {
	s.at = time.Now()
	d.status.Store(&s)
	if s.total == 0 && s.costBudget > 0 {
		const steps = 1000
		d.Set(int(steps*min(s.cost/s.costBudget, 1)), steps)
		return
	}
	d.Set(s.done, s.total)
}

func (d *Display) printf(format string, args ...any) { fmt.Fprintf(d, format+"\n", args...) }

// ended shows the end of a trial.
func (d *Display) ended(line string) {
	if !d.Showing() {
		line += " [" + d.status.Load().String() + "]"
	}
	d.printf("%s", line)
}
