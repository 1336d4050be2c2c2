package output

import (
	"bytes"
	"encoding/json"
	"io"
	"math"
)

// object is a JSON object whose keys keep their order.
type object []member

type member struct {
	key   string
	value any
}

// writeJSON writes one array, with an object on each line.
func (r Records) writeJSON(w io.Writer) error {
	text := []byte("[")
	for i, row := range r.Rows {
		if i > 0 {
			text = append(text, ',')
		}
		var err error
		if text, err = appendJSON(append(text, "\n  "...), r.object(row)); err != nil {
			return err
		}
	}
	if len(r.Rows) > 0 {
		text = append(text, '\n')
	}
	_, err := w.Write(append(text, "]\n"...))
	return err
}

func (r Records) object(row []any) object {
	var record object
	for j, column := range r.Columns {
		if column.Group == "" {
			record = append(record, member{column.Name, row[j]})
			continue
		}
		if j == 0 || r.Columns[j-1].Group != column.Group {
			record = append(record, member{column.Group, object{}})
		}
		if group := &record[len(record)-1]; !missing(row[j]) {
			group.value = append(group.value.(object), member{column.Name, row[j]})
		}
	}
	return record
}

func appendJSON(text []byte, value any) ([]byte, error) {
	switch v := value.(type) {
	case object:
		return v.appendJSON(text)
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
	buffer := bytes.NewBuffer(text)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

func (o object) appendJSON(text []byte) (_ []byte, err error) {
	text = append(text, '{')
	for i, m := range o {
		if i > 0 {
			text = append(text, ", "...)
		}
		text, _ = appendJSON(text, m.key) // a string always encodes
		if text, err = appendJSON(append(text, ": "...), m.value); err != nil {
			return nil, err
		}
	}
	return append(text, '}'), nil
}
