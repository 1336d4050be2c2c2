package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// record is a JSON object in a lock: that of a method, a problem or a component.
type record = map[string]any

// decode returns a record with its numbers as they were written. What is no object has no members.
func decode(text json.RawMessage) (r record) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&r)
	return r
}

func without(r record, keys ...string) record {
	rest := record{}
	for key, value := range r {
		if !slices.Contains(keys, key) {
			rest[key] = value
		}
	}
	return rest
}

// settingsOf returns a component's options together with whatever else it has beside its name.
func settingsOf(component record) record {
	settings := without(component, "name", "options")
	options, _ := component["options"].(record)
	maps.Copy(settings, options)
	return settings
}

// describe writes a part of a record for people, as in "gp (kernel rbf, noise 0)".
func describe(value any) string {
	var parts []string
	switch value := value.(type) {
	case record:
		if name, named := value["name"].(string); named {
			settings := describe(settingsOf(value))
			return name + when(settings != "", " ("+settings+")")
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			text := describe(value[key])
			if inner, nested := value[key].(record); nested && inner["name"] == nil {
				text = "(" + text + ")"
			}
			parts = append(parts, key+" "+text)
		}
		return strings.Join(parts, ", ")
	case []any:
		for _, element := range value {
			parts = append(parts, describe(element))
		}
		if len(parts) == 1 {
			return parts[0]
		}
		if len(parts) > 1 && strings.HasPrefix(parts[0], "[") && len(slices.Compact(slices.Clone(parts))) == 1 {
			return fmt.Sprintf("%s × %d", parts[0], len(parts)) // such as the same bounds for every input
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return fmt.Sprint(value)
}
