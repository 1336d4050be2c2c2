package command

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/spelling"
)

// template is an argument as literal texts with a parameter between each two.
type template struct {
	texts      []string
	parameters []int
}

// ArgumentError is a mistake in one item of a command.
type ArgumentError struct {
	Index int
	Err   error
}

func (e *ArgumentError) Error() string { return e.Err.Error() }
func (e *ArgumentError) Unwrap() error { return e.Err }

func parseArguments(arguments []string, s *space.Space) ([]template, error) {
	templates := make([]template, len(arguments))
	for i, argument := range arguments {
		t, err := parseTemplate(argument, s.Names())
		if err == nil && i > 0 && t.isConditional(s) && t.texts[0] == "" && templates[i-1].isLoneFlag() {
			err = fmt.Errorf("%s is left out while it is inactive, which would leave %s without a value; write them as one argument, \"%[2]s=%[1]s\"",
				argument, arguments[i-1])
		}
		if err == nil && i == 0 && t.isConditional(s) {
			err = fmt.Errorf("the program %s cannot depend on a conditional parameter", argument)
		}
		if err != nil {
			return nil, &ArgumentError{Index: i, Err: err}
		}
		templates[i] = t
	}
	return templates, nil
}

var bracedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\{([\pL_][\pL\pN_]*(?:-[\pL\pN_]+)*)\}`) })

// braced returns the name or word in braces with which text starts, or "".
func braced(text string, names []string) string {
	if !strings.HasPrefix(text, "{") {
		return ""
	}
	for _, name := range names {
		if rest, ok := strings.CutPrefix(text[1:], name); ok && strings.HasPrefix(rest, "}") {
			return name
		}
	}
	if match := bracedWord().FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func parseTemplate(argument string, names []string) (template, error) {
	var t template
	var text strings.Builder
	for rest := argument; rest != ""; {
		if word := braced(rest[1:], names); word != "" && strings.HasPrefix(rest, "{{"+word+"}}") {
			text.WriteString("{" + word + "}")
			rest = rest[len(word)+4:]
			continue
		}
		word := braced(rest, names)
		if word == "" {
			text.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		j := slices.Index(names, word)
		if j < 0 {
			return t, fmt.Errorf("{%s} is not a parameter (for the text itself write {{%[1]s}})%s", word, spelling.Hint(word, names))
		}
		t.texts, t.parameters = append(t.texts, text.String()), append(t.parameters, j)
		text.Reset()
		rest = rest[len(word)+2:]
	}
	t.texts = append(t.texts, text.String())
	return t, nil
}

func (t template) isConditional(s *space.Space) bool {
	return slices.ContainsFunc(t.parameters, func(j int) bool { return s.Columns()[j].Conditional })
}

func (t template) isLoneFlag() bool {
	text := t.texts[0]
	return len(t.parameters) == 0 && strings.HasPrefix(text, "-") && strings.Trim(text, "-.0123456789") != "" && !strings.Contains(text, "=")
}

// fill returns the argument for a setting, or false if it names an inactive parameter.
func (t template) fill(s *space.Space, setting space.Setting) (string, bool) {
	argument := t.texts[0]
	for k, j := range t.parameters {
		if math.IsNaN(setting[j]) {
			return "", false
		}
		argument += s.Format(j, setting[j]) + t.texts[k+1]
	}
	return argument, true
}
