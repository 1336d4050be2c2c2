package view

import (
	"fmt"
	"strings"

	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study/command"
)

// logLine starts the last line of a note, if that gives the path of a log.
const logLine = "\nsee the log "

// FailureNote returns a failed trial's note. The first line is the kind of failure, and only later
// ones quote the command. The last gives the path of the log, unless that is empty.
func FailureNote(result command.Result, log string) string {
	note := strings.TrimSpace(result.Failure + "\n" + result.Tail)
	if log != "" {
		note += logLine + output.Harmless(log)
	}
	if result.LogCut != "" {
		note += ", which is cut short: " + result.LogCut
	}
	return note
}

// Summary shortens a note to its first line, the line that names the error and the path of the log.
func Summary(note string) string {
	if i := strings.LastIndex(note, logLine); i >= 0 {
		return fmt.Sprintf("%s (see %s)", Summary(note[:i]), note[i+len(logLine):])
	}
	first, rest, _ := strings.Cut(note, "\n")
	last := strings.TrimSpace(rest[strings.LastIndexByte(rest, '\n')+1:])
	if last == "" || strings.Contains(first, last) {
		return first
	}
	return fmt.Sprintf("%s: %.200s", first, last)
}
