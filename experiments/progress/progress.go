// Package progress shows how far a long job has come: as a bar on a terminal,
// and as a few plain lines anywhere else.
package progress

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8/decor"

	"github.com/bolab-project/bolab/internal/statusbar"
)

// Plain lines are at least this far apart, and at least a tenth of the job.
const quiet = 5 * time.Second

// Display shows progress, and passes on the lines that are written to it without
// letting them break the bar. It is safe for concurrent use.
type Display struct {
	*statusbar.Writer

	mu                 sync.Mutex
	unit               string
	total, done, shown int
	shownAt            time.Time
}

// New returns a display on out.
func New(out io.Writer) *Display { return &Display{Writer: statusbar.New(out)} }

// Start begins a job with the given number of units, which must be positive.
func (d *Display) Start(total int, unit string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.unit, d.total, d.done, d.shown, d.shownAt = unit, total, 0, 0, time.Now()
	d.Show(decor.CountersNoUnit("%d of %d "+unit+", "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left"))
	d.Set(0, total)
}

// Add records that n more units are done.
func (d *Display) Add(n int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done += n
	switch {
	case d.Showing():
		d.Set(d.done, d.total)
	case 10*(d.done-d.shown) >= d.total && d.done < d.total && time.Since(d.shownAt) >= quiet:
		d.shown, d.shownAt = d.done, time.Now()
		fmt.Fprintf(d, "%d of %d %s\n", d.done, d.total, d.unit)
	}
}
