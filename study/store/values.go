package store

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// asText writes a trial's parameters or outcomes.
func asText[T any](values map[string]T) (string, error) {
	if len(values) == 0 {
		return "{}", nil
	}
	text, err := json.Marshal(values)
	return string(text), err
}

// asValues scans what asText wrote.
type asValues[T any] struct{ into *map[string]T }

func (v asValues[T]) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("found %T in place of text", column)
	}
	if *v.into = plainValues[T](text); *v.into != nil {
		return nil
	}
	return json.Unmarshal([]byte(text), v.into)
}

// plainValues reads an object without spaces, escapes or nesting, and returns nil for any
// other. That is nearly every row, for which package json would take most of a study's loading.
func plainValues[T any](text string) map[string]T {
	if !strings.HasPrefix(text, "{") || !strings.HasSuffix(text, "}") || strings.Contains(text, `\`) {
		return nil
	}
	values := map[string]T{}
	for rest, lead := text[1:len(text)-1], `"`; rest != ""; lead = `,"` {
		entry, led := strings.CutPrefix(rest, lead)
		name, entry, _ := strings.Cut(entry, `":`)
		var value T
		var ok bool
		if value, rest, ok = cutValue[T](entry); !led || !ok || strings.Contains(name, `"`) {
			return nil
		}
		values[name] = value
	}
	return values
}

// cutValue reads the string or the finite number with which text starts.
func cutValue[T any](text string) (value T, rest string, ok bool) {
	if quoted, isString := strings.CutPrefix(text, `"`); isString {
		word, rest, closed := strings.Cut(quoted, `"`)
		value, ok = any(word).(T)
		return value, rest, ok && closed
	}
	digits, _, _ := strings.Cut(text, ",")
	number, err := strconv.ParseFloat(digits, 64)
	value, ok = any(number).(T)
	return value, text[len(digits):], ok && err == nil && math.Abs(number) <= math.MaxFloat64
}
