package command

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Limits on a [Result.Tail].
const (
	tailBytes = 2000
	tailLines = 20
)

// crashLine matches the line in which a language's runtime names an error.
var crashLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\[rank\d+\]: )?(` +
		`[\w.$]*(Error|Exception|Interrupt)( \[\w+\])?(: |$)` + // Python, JavaScript
		`|Exception in thread ".*" |Caused by: ` + // Java
		`|panic: |fatal error: ` + // Go
		`|Error in |ERROR: ` + // R, Julia
		`)`)
})

// crashHeading matches a line after which the next that is not indented names the error, in Python and Rust.
var crashHeading = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^Traceback \(most recent call last\):|^thread '.*panicked at .*:$`)
})

// afterword matches what a runtime or a launcher adds once a program has failed.
var afterword = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(exit status \d+$|signal: |make(\[\d+\])?: |srun: |note: run with |Execution halted|ERROR conda\.)`)
})

// crash returns the lines up to the last that names a crash, or nil.
func crash(lines []string) (upTo []string) {
	announced := false
	for i, line := range lines {
		switch {
		case crashHeading().MatchString(line):
			announced = true
		case crashLine().MatchString(line) || announced && line[0] != ' ':
			upTo, announced = lines[:i+1], false
		}
	}
	return upTo
}

// lastWords returns the lines up to the last that is the program's own.
func lastWords(lines []string) []string {
	for len(lines) > 0 && afterword().MatchString(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// tail returns the lines of one stream that lead up to the one which best says why the command failed.
func (o *output) tail() string {
	stderr, stdout := printable(o.stderr), printable(o.stdout)
	for _, lines := range [][]string{crash(stderr), lastWords(stderr), crash(stdout), lastWords(stdout)} {
		if len(lines) > 0 {
			return excerpt(lines)
		}
	}
	return excerpt(stderr)
}

// tailOfUnread is like tail for a command that has exited with 0, but whose result cannot be read.
func (o *output) tailOfUnread(why error) string {
	// A wrapper may have hidden the exit status of a crash.
	return excerpt(slices.Concat(printable(o.stdout), printable([]byte(why.Error())), crash(printable(o.stderr))))
}

// excerpt joins as many of the last lines as a tail has room for.
func excerpt(lines []string) string {
	first, size := len(lines), 0
	for first > max(len(lines)-tailLines, 0) && (size == 0 || size+len(lines[first-1]) < tailBytes) {
		first--
		size += len(lines[first]) + 1
	}
	text := strings.Join(lines[first:], "\n")
	return strings.ToValidUTF8(text[:min(len(text), tailBytes)], "")
}

var colour = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[\d;]*[mK]`) })

// printable returns the lines that are not blank, without colours and control characters.
func printable(text []byte) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !isLineEnd(r) {
			return ' '
		}
		return r
	}, string(colour().ReplaceAll(text, nil)))
	return slices.DeleteFunc(strings.FieldsFunc(plain, isLineEnd), func(line string) bool { return strings.TrimSpace(line) == "" })
}
