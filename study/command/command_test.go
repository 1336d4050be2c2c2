package command

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
)

func newCommand(tb testing.TB, arguments ...string) (*Command, error) {
	m := space.Float("m", 0, 1)
	m.When = "x > 1"
	s, err := space.New(space.Float("x", 0, 2), space.Choice("a b", "{x}"), m)
	if err != nil {
		tb.Fatal(err)
	}
	return New(Config{Arguments: arguments, Space: s, Outcomes: outcome.Names{Objectives: []string{"y"}}})
}

var setting = space.Setting{0.5, 0, math.NaN()}

var arguments = map[string][]string{
	"{x}":            {"0.5"},
	"-x={x},{x}":     {"-x=0.5,0.5"},
	"{a b}":          {"{x}"},
	"{{x}} {{nope}}": {"{x} {nope}"},
	`{"k":{x}}`:      {`{"k":0.5}`},
	"{} { x } a{2}{": {"{} { x } a{2}{"},
	"{{x}":           {"{0.5"},
	"":               {""},
	"--m={m}/{x}":    {},
}

func TestLine(t *testing.T) {
	for argument, want := range arguments {
		c, err := newCommand(t, "program", argument)
		if err != nil {
			t.Errorf("%s: %v", argument, err)
		} else if got := c.Line(setting)[1:]; !slices.Equal(got, want) {
			t.Errorf("%s gave %q, want %q", argument, got, want)
		}
	}
	for _, line := range [][]string{{"p", "${HOME}"}, {"p", "{a-b}"}, {"p", "--m", "{m}"}, {"{m}"}, {""}, {}} {
		if _, err := newCommand(t, line...); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

// FuzzTemplate checks that only braces change an argument, and that no parameter's name is left in single ones.
func FuzzTemplate(f *testing.F) {
	for argument := range arguments {
		f.Add(argument)
	}
	f.Fuzz(func(t *testing.T, argument string) {
		parsed, err := parseTemplate(argument, []string{"x"})
		if err != nil {
			return
		}
		bare := strings.NewReplacer("{", "", "}", "")
		if joined := strings.Join(parsed.texts, "{x}"); bare.Replace(joined) != bare.Replace(argument) {
			t.Errorf("%q became %q", argument, joined)
		}
		if want := strings.Count(argument, "{x}") - strings.Count(argument, "{{x}}"); len(parsed.parameters) != want {
			t.Errorf("%q has %d parameters, want %d", argument, len(parsed.parameters), want)
		}
	})
}

// FuzzLastLine checks that it makes no difference how the output is split into writes.
func FuzzLastLine(f *testing.F) {
	f.Add("a\r\nb\n \n", uint8(1))
	f.Add("10%\r0.5", uint8(3))
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		var last lastLine
		for part := range slices.Chunk([]byte(text), int(size)+1) {
			_, _ = last.Write(part)
		}
		want := ""
		for _, line := range strings.Split(strings.ReplaceAll(text, "\r", "\n"), "\n") {
			if strings.TrimSpace(line) != "" {
				want = line
			}
		}
		if last.text() != want {
			t.Errorf("got %q, want %q", last.text(), want)
		}
	})
}
