package command

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
)

// logFile takes both of a command's streams. It never fails, so that a full
// disk costs the log and not the trial.
type logFile struct {
	mu   sync.Mutex
	file *os.File
	size int64
	// err is that of the write at which the log stops.
	err error
}

func (l *logFile) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil {
		var n int
		n, l.err = l.file.Write(p)
		l.size += int64(n)
	}
	return len(p), nil
}

// close returns the reason why the log is cut short, or "".
func (l *logFile) close() (cut string) {
	if l.err != nil {
		// There is no room for more, so this takes the place of the last bytes.
		notice := fmt.Sprintf("\n[bolab: this log is cut short: %v]\n", errors.Unwrap(l.err))
		_, _ = l.file.WriteAt([]byte(notice), max(l.size-int64(len(notice)), 0))
	}
	// A network file system may report a failed write only now.
	if err := cmp.Or(l.err, l.file.Close()); err != nil {
		return errors.Unwrap(err).Error()
	}
	return ""
}

// keptBytes is enough of a stream to reach back past the stacks that follow a panic.
const keptBytes = 256 << 10

// streamEnd keeps at least the last keptBytes that are written to it.
type streamEnd []byte

func (e *streamEnd) Write(p []byte) (int, error) {
	if *e = append(*e, p...); len(*e) > 2*keptBytes {
		*e = append((*e)[:0], (*e)[len(*e)-keptBytes:]...)
	}
	return len(p), nil
}

// output is what a command has printed. The streams are kept apart, as the order between them is a matter of chance.
type output struct {
	log            logFile
	stdout, stderr streamEnd
	// lastLine is that of standard output.
	lastLine lastLine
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
