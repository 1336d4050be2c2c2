package host

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxLine   = 4 << 10 // longer lines are broken
	tailBytes = 4 << 10
	tailLines = 30
	// A process may print burstBytes at once, and bytesPerSecond in the long run.
	burstBytes     = 256 << 10
	bytesPerSecond = 4 << 10
	// A process is stopped once, in one call, it is floodBytes ahead of
	// floodPerSecond, which no log reaches. Short lines count as shortestLine.
	floodBytes     = 32 << 20
	floodPerSecond = 256 << 10
	shortestLine   = 64
)

type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// output passes a process's lines on to the user, and remembers the last few.
type output struct {
	user io.Writer
	name string
	// dropped counts the bytes that are left out, and may be shared.
	dropped *atomic.Int64
	// stop ends the process.
	stop func()

	mu       sync.Mutex
	recent   []byte
	spent    float64 // of burstBytes, at the time updated
	flood    float64 // of floodBytes, likewise
	updated  time.Time
	dropping bool
}

func (o *output) line(text []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.recent) > 4*tailBytes {
		o.recent = append(o.recent[:0], o.recent[len(o.recent)-tailBytes:]...)
	}
	o.recent = append(append(o.recent, text...), '\n')

	now := time.Now()
	seconds := now.Sub(o.updated).Seconds()
	o.spent, o.updated = max(0, o.spent-seconds*bytesPerSecond), now
	o.flood = max(0, o.flood-seconds*floodPerSecond) + float64(max(len(text), shortestLine))
	if o.flood > floodBytes {
		o.stop()
	}
	switch {
	case o.dropping && o.spent > burstBytes/2:
	case o.spent > burstBytes:
		o.dropping = true
		o.note("too much output; some is left out")
	default:
		o.dropping = false
		o.spent += float64(len(o.name) + len(text) + len("[] \n"))
		o.note(string(text))
		return
	}
	o.dropped.Add(int64(len(text) + 1))
}

// forgive starts a call, so that a plugin that prints much but answers is never stopped.
func (o *output) forgive() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flood = 0
}

func (o *output) note(text string) { fmt.Fprintf(o.user, "[%s] %s\n", o.name, text) }

// tail returns the last lines as the end of an error message, or "" if there are none.
func (o *output) tail() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	text := strings.TrimSpace(string(o.recent[max(0, len(o.recent)-tailBytes):]))
	if text == "" {
		return ""
	}
	lines := strings.Split(strings.ToValidUTF8(text, "\uFFFD"), "\n")
	lead := "; its last output:"
	if o.dropping {
		lead = "; it was flooding its output, which ends:"
	}
	return lead + "\n  " + strings.Join(lines[max(0, len(lines)-tailLines):], "\n  ")
}

// lineWriter cuts what is written to it into lines of bounded length.
type lineWriter struct {
	emit    func(line []byte)
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		w.pending = append(w.pending, piece...)
		// The end of a long line stays whole, as it may be the handshake.
		for len(w.pending) > 2*maxLine {
			w.emit(w.pending[:maxLine])
			w.pending = append(w.pending[:0], w.pending[maxLine:]...)
		}
		if bytes.HasSuffix(piece, []byte("\n")) {
			w.flush()
		}
	}
	return len(p), nil
}

func (w *lineWriter) flush() {
	if len(w.pending) > 0 {
		w.emit(bytes.TrimRight(w.pending, "\r\n"))
		w.pending = w.pending[:0]
	}
}
