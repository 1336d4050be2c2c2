package outcome

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bolab-project/bolab/internal/sheet"
)

// Result is what a command has measured.
type Result struct {
	// Values holds at least every objective.
	Values Values
	// Flaw, if not empty, is a mistake in another outcome, which leaves the rest worth keeping.
	Flaw string
}

// NotFiniteError is that of a result whose objective is NaN or infinite. Unlike others, it quotes nothing of the text.
type NotFiniteError struct{ error }

// Parse reads a command's result: the only objective's value, or a JSON object
// of outcomes in which other keys are passed over. It is an error unless every
// objective is finite.
func (n Names) Parse(text string) (Result, error) {
	found, err := n.read(strings.TrimSpace(text))
	if err != nil {
		return Result{}, err
	}
	for _, name := range n.Objectives {
		if v, ok := found[name]; !ok {
			return Result{}, fmt.Errorf("%.80q has no %q", text, name)
		} else if !IsFinite(v) {
			return Result{}, NotFiniteError{fmt.Errorf("%s is %v", name, v)}
		}
	}
	result := Result{Values: found}
	if name := n.Omitted(found); name != "" {
		result.Flaw = fmt.Sprintf("the result has no %q, which the study needs; give a JSON object that has it, as null if it cannot be measured", name)
	} else if err := n.CheckCost(found); err != nil {
		result.Flaw = err.Error()
	}
	if n.CheckCost(found) != nil {
		delete(found, CostName)
	}
	for _, name := range n.Others {
		if v, ok := found[name]; !ok || !IsFinite(v) {
			delete(found, ErrorName(name))
		}
	}
	maps.DeleteFunc(found, func(_ string, v float64) bool { return !IsFinite(v) })
	return result, n.CheckErrors(found)
}

// notFinite finds the words that Python's json module writes, and JSON lacks.
var notFinite = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([:,\[]\s*)-?(NaN|Infinity)\b`) })

// formAdvice shows what a result looks like.
func (n Names) formAdvice() string {
	if len(n.Objectives) > 1 {
		return fmt.Sprintf("a result is JSON such as {%q: 0.5, ...}", n.Objectives[0])
	}
	return fmt.Sprintf("a result is a number alone, or JSON such as {%q: 0.5}", n.Objectives[0])
}

func (n Names) read(text string) (Values, error) {
	if text == "" {
		return nil, errors.New("it is empty")
	}
	if text[0] != '{' {
		v, err := ParseNumber(text)
		if err != nil {
			err = fmt.Errorf("%w; %s", err, n.formAdvice())
		} else if len(n.Objectives) > 1 {
			err = fmt.Errorf("%.80q is one number, but there are several objectives; give a JSON object with the keys %.200q", text, n.Objectives)
		}
		return Values{n.Objectives[0]: v}, err
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(notFinite().ReplaceAllString(text, "${1}null")), &object); err != nil {
		return nil, fmt.Errorf("%.80q is not JSON: %w; %s", text, err, n.formAdvice())
	}
	keys, names, found := slices.Sorted(maps.Keys(object)), n.WithErrors(), Values{}
	for _, name := range names {
		i := sheet.Match(name, keys)
		if i < 0 || keys[i] != name && slices.Contains(names, keys[i]) {
			continue
		}
		v, err := math.NaN(), error(nil)
		if raw := string(object[keys[i]]); raw != "null" {
			v, err = ParseNumber(strings.Trim(raw, `"`))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		found[name] = v
	}
	return found, nil
}
