// Package progress shows how far a long job has come: as a bar on a terminal,
// and as a few plain lines anywhere else.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// Plain lines are at least this far apart, and at least a tenth of the job.
const quiet = 5 * time.Second

// Display shows progress, and passes on the lines that are written to it without
// letting them break the bar. It is safe for concurrent use.
type Display struct {
	mu  sync.Mutex
	out io.Writer

	bars *mpb.Progress // nil unless a bar is showing
	bar  *mpb.Bar

	unit               string
	total, done, shown int
	shownAt            time.Time
}

// New returns a display on out.
func New(out io.Writer) *Display { return &Display{out: out} }

// Start begins a job with the given number of units, which must be positive.
func (d *Display) Start(total int, unit string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.unit, d.total, d.done, d.shown, d.shownAt = unit, total, 0, 0, time.Now()
	if file, ok := d.out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return
	}
	d.bars = mpb.New(mpb.WithOutput(d.out), mpb.WithWidth(40))
	d.bar = d.bars.AddBar(int64(total),
		mpb.AppendDecorators(decor.CountersNoUnit("%d of %d "+unit+", "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")),
		mpb.BarRemoveOnComplete())
}

// Add records that n more units are done.
func (d *Display) Add(n int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done += n
	switch {
	case d.bars != nil:
		d.bar.IncrBy(n)
	case 10*(d.done-d.shown) >= d.total && d.done < d.total && time.Since(d.shownAt) >= quiet:
		d.shown, d.shownAt = d.done, time.Now()
		fmt.Fprintf(d.out, "%d of %d %s\n", d.done, d.total, d.unit)
	}
}

// Stop ends the job, and removes its bar.
func (d *Display) Stop() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bars != nil {
		d.bar.Abort(true)
		d.bars.Wait()
		d.bars = nil
	}
}

// Write passes on whole lines.
func (d *Display) Write(lines []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bars != nil {
		return d.bars.Write(lines)
	}
	return d.out.Write(lines)
}
