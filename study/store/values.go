package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Parameters is a JSON object with a value for each active parameter. It stays
// text, as a map for each trial would take most of a long study's time and memory.
type Parameters string

// Value is a named text, or else a finite number.
type Value struct {
	Name, Text string
	Number     float64
	IsText     bool
}

// NewParameters returns those with the given values, whose names must differ.
func NewParameters(values []Value) Parameters {
	text := append(make([]byte, 0, 256), '{')
	for i, v := range values {
		if i > 0 {
			text = append(text, ',')
		}
		if text = append(appendQuoted(text, v.Name), ':'); v.IsText {
			text = appendQuoted(text, v.Text)
		} else {
			text = strconv.AppendFloat(text, v.Number, 'g', -1, 64)
		}
	}
	return Parameters(append(text, '}'))
}

func appendQuoted(text []byte, word string) []byte {
	if !strings.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(text, '"'), word...), '"')
	}
	quoted, _ := json.Marshal(word) // a string always marshals
	return append(text, quoted...)
}

// AppendValues appends p's values to a list.
func (p Parameters) AppendValues(list []Value) ([]Value, error) { return appendValues(list, string(p)) }

// Get returns the named value as a float64 or a string, or nil.
func (p Parameters) Get(name string) any {
	var values map[string]any
	_ = json.Unmarshal([]byte(p), &values) // what cannot be read has no value
	return values[name]
}

func appendValues(list []Value, object string) ([]Value, error) {
	if longer, ok := appendPlain(list, object); ok {
		return longer, nil
	}
	var members map[string]any
	if err := json.Unmarshal([]byte(object), &members); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		switch v := members[name].(type) {
		case float64:
			list = append(list, Value{Name: name, Number: v})
		case string:
			list = append(list, Value{Name: name, Text: v, IsText: true})
		default:
			return nil, fmt.Errorf("%q is neither a number nor text", name)
		}
	}
	return list, nil
}

// appendPlain reads an object without spaces, escapes or nesting, and fails on any
// other. That is nearly every row, for which package json would take most of a study's loading.
func appendPlain(list []Value, object string) (_ []Value, ok bool) {
	if !strings.HasPrefix(object, "{") || !strings.HasSuffix(object, "}") || strings.Contains(object, `\`) {
		return nil, false
	}
	for rest, lead := object[1:len(object)-1], `"`; rest != ""; lead = `,"` {
		entry, led := strings.CutPrefix(rest, lead)
		name, entry, _ := strings.Cut(entry, `"`)
		entry, named := strings.CutPrefix(entry, ":")
		v := Value{Name: name}
		if rest, ok = v.cut(entry); !led || !named || !ok {
			return nil, false
		}
		list = append(list, v)
	}
	return list, true
}

// cut reads the string or the finite number with which text starts.
func (v *Value) cut(text string) (rest string, ok bool) {
	if text, v.IsText = strings.CutPrefix(text, `"`); v.IsText {
		v.Text, rest, ok = strings.Cut(text, `"`)
		return rest, ok
	}
	digits, _, _ := strings.Cut(text, ",")
	var err error
	v.Number, err = strconv.ParseFloat(digits, 64)
	return text[len(digits):], err == nil && math.Abs(v.Number) <= math.MaxFloat64
}

// outcomesText writes a trial's outcomes.
func outcomesText(outcomes map[string]float64) (string, error) {
	if len(outcomes) == 0 {
		return "{}", nil
	}
	text, err := json.Marshal(outcomes)
	return string(text), err
}

// asOutcomes scans what outcomesText wrote.
type asOutcomes struct{ into *map[string]float64 }

func (o asOutcomes) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("found %T in place of text", column)
	}
	values, err := appendValues(make([]Value, 0, 8), text)
	*o.into = make(map[string]float64, len(values))
	for _, v := range values {
		if (*o.into)[v.Name] = v.Number; v.IsText {
			return fmt.Errorf("the outcome %q is not a number", v.Name)
		}
	}
	return err
}
