package output

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"math"
)

// jsonText is JSON in the making. It keeps the first error.
type jsonText struct {
	bytes.Buffer
	encoder *json.Encoder
	err     error
}

// writeJSON writes one array, with an object on each line.
func (r Records) writeJSON(w io.Writer) error {
	var text jsonText
	text.encoder = json.NewEncoder(&text)
	text.encoder.SetEscapeHTML(false)
	names, groups := make([]string, len(r.Columns)), make([]string, len(r.Columns))
	for j, column := range r.Columns {
		names[j], groups[j] = text.key(column.Name), text.key(column.Group)
	}
	text.WriteByte('[')
	for i, row := range r.Rows {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteString("\n  {")
		for j, column := range r.Columns {
			inGroup := column.Group != ""
			if inGroup && (j == 0 || groups[j-1] != groups[j]) {
				text.member(groups[j])
				text.WriteByte('{')
			}
			if !inGroup || !missing(row[j]) {
				text.member(names[j])
				text.value(row[j])
			}
			if inGroup && (j+1 == len(groups) || groups[j+1] != groups[j]) {
				text.WriteByte('}')
			}
		}
		text.WriteByte('}')
	}
	if len(r.Rows) > 0 {
		text.WriteByte('\n')
	}
	if text.WriteString("]\n"); text.err != nil {
		return text.err
	}
	_, err := text.WriteTo(w)
	return err
}

// key returns a name as it starts a member, using text, which must be empty, as scratch space.
func (text *jsonText) key(name string) string {
	defer text.Reset()
	text.value(name)
	return text.String() + ": "
}

// member starts one, in the object that is open.
func (text *jsonText) member(key string) {
	if !bytes.HasSuffix(text.Bytes(), []byte("{")) {
		text.WriteString(", ")
	}
	text.WriteString(key)
}

func (text *jsonText) value(value any) {
	switch v := value.(type) {
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			value = nil
		}
	case json.Number:
		// JSON has no place for spellings such as 010 and .5.
		if x, err := v.Float64(); err == nil && !json.Valid([]byte(v)) {
			value = x
		}
	}
	if err := text.encoder.Encode(value); err != nil {
		text.err = cmp.Or(text.err, err)
		return
	}
	text.Truncate(text.Len() - len("\n"))
}
