package command

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"
)

// Sizes of the end of the output that a failed trial keeps.
const (
	tailBytes = 2000
	tailLines = 20
)

// output takes both of a command's streams. It never fails, so that a full
// disk costs the log and not the trial.
type output struct {
	mu  sync.Mutex
	log *os.File
	end []byte
	// lastLine is for standard output alone.
	lastLine lastLine
}

// newOutput makes the job's folder and log.
func newOutput(job Job) (*output, error) {
	// An earlier study's checkpoints would spoil this trial, but are not ours to delete.
	if entries, _ := os.ReadDir(job.Dir); len(entries) > 0 {
		if err := os.Rename(job.Dir, fmt.Sprintf("%s.old-%d", filepath.Clean(job.Dir), time.Now().UnixMilli())); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(job.Dir, 0o777); err != nil {
		return nil, err
	}
	log, err := os.Create(job.Log())
	return &output{log: log}, err
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, _ = o.log.Write(p)
	o.end = append(o.end, p[max(len(p)-tailBytes, 0):]...)
	o.end = o.end[max(len(o.end)-tailBytes, 0):]
	return len(p), nil
}

func (o *output) close() { _ = o.log.Close() }

// tail returns the last lines of the output, without control characters.
func (o *output) tail() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	printable := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !isLineEnd(r) {
			return ' '
		}
		return r
	}, string(o.end))
	lines := strings.FieldsFunc(printable, isLineEnd)
	return strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
}

// A lone carriage return ends a line too, as it does in progress bars.
const lineEnds = "\r\n"

func isLineEnd(r rune) bool { return strings.ContainsRune(lineEnds, r) }

// lastLine remembers the last line written to it that is not blank, cut off just past MaxResultSize.
type lastLine struct {
	ended, open []byte
}

func (l *lastLine) Write(p []byte) (int, error) {
	for rest := p; ; {
		end := bytes.IndexAny(rest, lineEnds)
		if end < 0 {
			l.extend(rest)
			return len(p), nil
		}
		if l.extend(rest[:end]); !isBlank(l.open) {
			l.ended, l.open = l.open, l.ended
		}
		l.open, rest = l.open[:0], rest[end+1:]
	}
}

func (l *lastLine) extend(p []byte) {
	l.open = append(l.open, p[:min(len(p), MaxResultSize+1-len(l.open))]...)
}

func (l *lastLine) text() string {
	if isBlank(l.open) {
		return string(l.ended)
	}
	return string(l.open)
}

func isBlank(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }
