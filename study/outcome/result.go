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

// Parse reads a command's result: the first objective's value, or a JSON object
// of outcomes in which other keys are passed over. It is an error unless every
// objective is finite.
func (n Names) Parse(text string) (Values, error) {
	found, err := n.read(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	for _, name := range n.Objectives {
		if v, ok := found[name]; !ok {
			return nil, fmt.Errorf("%.80q has no %q", text, name)
		} else if !IsFinite(v) {
			return nil, fmt.Errorf("%s is %v", name, v)
		}
	}
	for _, name := range n.Others {
		if v, ok := found[name]; !ok || !IsFinite(v) {
			delete(found, ErrorName(name))
		}
	}
	maps.DeleteFunc(found, func(_ string, v float64) bool { return !IsFinite(v) })
	return found, n.CheckErrors(found)
}

// notFinite finds the words that Python's json module writes, and JSON lacks.
var notFinite = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([:,\[]\s*)-?(NaN|Infinity)\b`) })

func (n Names) read(text string) (Values, error) {
	if text == "" {
		return nil, errors.New("it is empty")
	}
	if text[0] != '{' {
		v, err := ParseNumber(text)
		return Values{n.Objectives[0]: v}, err
	}
	var object map[string]json.RawMessage
	if err := json.Unmarshal([]byte(notFinite().ReplaceAllString(text, "${1}null")), &object); err != nil {
		return nil, fmt.Errorf("%.80q is not JSON: %w", text, err)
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
