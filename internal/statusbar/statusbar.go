package statusbar

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// Writer passes on whole lines without letting them break its bar. It is safe for concurrent use.
type Writer struct {
	mu  sync.Mutex
	out io.Writer
	// bars and bar are nil unless the bar is showing.
	bars *mpb.Progress
	bar  *mpb.Bar
}

// New returns a writer to out that shows no bar yet.
func New(out io.Writer) *Writer { return &Writer{out: out} }

// Show starts the bar, with the labels to its right, if the output is a terminal.
func (w *Writer) Show(labels ...decor.Decorator) {
	if file, ok := w.out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		w.show(labels)
	}
}

func (w *Writer) show(labels []decor.Decorator) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.bars = mpb.New(mpb.WithOutput(w.out), mpb.WithWidth(20), mpb.WithAutoRefresh())
	// A bar that starts without a total does not end by itself.
	w.bar = w.bars.AddBar(0, mpb.AppendDecorators(labels...))
}

// Showing reports whether there is a bar.
func (w *Writer) Showing() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.bars != nil
}

// Set moves the bar, if there is one.
func (w *Writer) Set(done, total int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bars != nil {
		w.bar.SetTotal(int64(total), false)
		w.bar.SetCurrent(int64(done))
	}
}

// Stop removes the bar.
func (w *Writer) Stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bars != nil {
		w.bar.Abort(true)
		w.bars.Wait()
		w.bars, w.bar = nil, nil
	}
}

// clearLine is needed because a terminal echoes Ctrl-C, after which the bar is erased only from the third column.
const clearLine = "\r\x1b[K"

// Write passes on whole lines, above the bar.
func (w *Writer) Write(lines []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bars == nil {
		return w.out.Write(lines)
	}
	n, err := w.bars.Write(append([]byte(clearLine), lines...))
	return max(n-len(clearLine), 0), err
}
