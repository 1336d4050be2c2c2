package yamlfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strings"

	"gopkg.in/yaml.v3"
)

// source is the text of a file.
type source struct {
	name  string
	text  string
	lines [][]rune // yaml.v3 counts columns in runes
}

func newSource(name, text string) *source {
	s := &source{name: name, text: strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)}
	for line := range strings.Lines(s.text) {
		s.lines = append(s.lines, []rune(line))
	}
	return s
}

func (s *source) errorf(line int, format string, args ...any) error {
	return &Error{File: s.name, Line: line, Err: fmt.Errorf(format, args...)}
}

// startsWith reports whether r is the first character of n as it was typed.
func (s *source) startsWith(n *yaml.Node, r rune) bool {
	return n.Line <= len(s.lines) && n.Column <= len(s.lines[n.Line-1]) && s.lines[n.Line-1][n.Column-1] == r
}

// parse returns the file's only document.
func (s *source) parse() (*yaml.Node, error) {
	found, err := documents(s.text)
	switch {
	case err != nil:
		return nil, s.explain(err)
	case len(found) == 0:
		return nil, s.errorf(1, "the file is empty")
	case len(found) > 1:
		return nil, s.errorf(found[1].Line, "a second document starts here; remove the --- line or split the file")
	}
	return found[0].Content[0], nil
}

// documents returns the first two documents of text that are not empty.
func documents(text string) (found []*yaml.Node, err error) {
	defer func() {
		// yaml.v3 recovers only from the panics that it raises on purpose.
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(found) < 2 {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if !isBlank(document.Content[0]) {
			found = append(found, document)
		}
	}
	return found, nil
}

func isBlank(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == ""
}

// explain turns a syntax error of yaml.v3 into one that names the line and,
// for the usual slips, the fix.
func (s *source) explain(err error) error {
	cause := regexp.MustCompile(`^yaml: (line \d+: )?`).ReplaceAllString(err.Error(), "")
	if strings.Contains(cause, "exceeded max depth") {
		return s.errorf(0, tooDeep, MaxDepth)
	}
	line := s.faultyLine()
	if line > 1 && strings.Contains(string(s.lines[line-2]), ":\u00a0") {
		line-- // a first key that is spoilt so fails only at the second
	}
	text := string(s.lines[line-1])
	switch {
	case strings.Contains(text[:len(text)-len(strings.TrimLeft(text, " -\t"))], "\t"):
		return s.errorf(line, "this line is indented with a tab; use spaces")
	case strings.Contains(text, "\u00a0"):
		return s.errorf(line, "this line holds a no-break space; type an ordinary one")
	case strings.HasPrefix(text, "```"):
		return s.errorf(line, "remove the ``` lines, which are not YAML")
	case strings.Contains(cause, "',' or"):
		cause += `; close the bracket, and quote any text that holds brackets or braces, as in "--lr={lr}"`
	case strings.Contains(cause, "escape"), strings.Contains(cause, "hexdecimal"):
		cause += "; put text that holds backslashes in single quotes"
	case strings.Contains(cause, "end of stream"):
		cause = "a quote is never closed"
	case strings.Contains(cause, "expected ':'"):
		cause += "; write key: value, with a space after the colon"
	default:
		cause += "; check the indentation and the space after each key's colon, and quote text that holds punctuation"
	}
	return s.errorf(line, "invalid YAML: %s", cause)
}

// faultyLine returns the line of a syntax error. The one that yaml.v3 gives may
// be missing, one too low or the start of the enclosing block, so this finds the
// shortest run of lines that fails in the same way as the whole file.
func (s *source) faultyLine() int {
	// yaml.v3 words an error differently when its context is on the first line.
	lines := strings.SplitAfter("\n"+s.text, "\n")
	failure := func(n int) string {
		_, err := documents(strings.Join(lines[:n+1], ""))
		return fmt.Sprint(err)
	}
	whole := failure(len(s.lines))
	return 1 + sort.Search(len(s.lines)-1, func(i int) bool { return failure(i+1) == whole })
}
