package store

import (
	"encoding/json"
	"fmt"
	"testing"
	"unicode/utf8"
)

// FuzzValues checks that JSON is read as package json reads it.
func FuzzValues(f *testing.F) {
	for _, text := range []string{
		`{}`, `{"a":-0,"b c":5e-324,"":1e+21}`, `{"a,":"1.10",":":"},{"}`, `{":":":"}`, `{"a\"":1}`, `{"a" : 1}`, `{"a" :1,"b":2}`, `{"a":1 }`,
		`{"a":{"b":1}}`, `{"a":null}`, `{"a":1e999}`, `{"a":1,"a":2}`, `{`, `{"a":NaN}`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		compareValues[any](t, text)
		compareValues[float64](t, text)
	})
}

func compareValues[T any](t *testing.T, text string) {
	var got, want map[string]T
	err, wantErr := asValues[T]{&got}.Scan(text), json.Unmarshal([]byte(text), &want)
	if _, unwritable := asText(got); err == nil && unwritable != nil {
		t.Errorf("%s gave %v", text, got)
	}
	if json.Valid([]byte(text)) && utf8.ValidString(text) && fmt.Sprintf("%#v %v", got, err) != fmt.Sprintf("%#v %v", want, wantErr) {
		t.Errorf("%s gave %v, %v, want %v, %v", text, got, err, want, wantErr)
	}
}
