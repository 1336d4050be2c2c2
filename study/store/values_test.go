package store

import (
	"encoding/json"
	"fmt"
	"testing"
	"unicode/utf8"
)

// FuzzValues checks that parameters are read and written as package json reads them.
func FuzzValues(f *testing.F) {
	for _, text := range []string{
		`{}`, `{"a":-0,"b c":5e-324,"":1e+21}`, `{"a,":"1.10",":":"},{"}`, `{":":":"}`, `{"a\"":1}`, `{"a" : 1}`, `{"a" :1,"b":2}`, `{"a":1 }`,
		`{"a":{"b":1}}`, `{"a":null}`, `{"a":1e999}`, `{"a":1,"a":2}`, `{`, `{"a":NaN}`, `{"<\\é":"\u0000\n漢"}`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		values, err := Parameters(text).AppendValues(nil)
		var want, again map[string]any
		readable := json.Unmarshal([]byte(text), &want) == nil
		for _, v := range want {
			_, isText := v.(string)
			_, isNumber := v.(float64)
			readable = readable && (isText || isNumber)
		}
		if err != nil {
			if readable {
				t.Errorf("%s gave %v", text, err)
			}
			return
		}
		if err := json.Unmarshal([]byte(NewParameters(values)), &again); err != nil {
			t.Fatalf("%s gave %v, which cannot be written: %v", text, values, err)
		}
		if json.Valid([]byte(text)) && utf8.ValidString(text) && (!readable || len(want) > 0 && fmt.Sprintf("%#v", again) != fmt.Sprintf("%#v", want)) {
			t.Errorf("%s gave %v, want %v", text, again, want)
		}
	})
}
