// Package schemas makes the JSON Schemas of study and experiment files, with
// which editors complete and check them. Its folder holds the current ones.
package schemas

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/experiments"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/plugins/host"
	"github.com/bolab-project/bolab/plugins/sdk"
	"github.com/bolab-project/bolab/study/spec"
)

//go:generate go test -run TestFilesAreCurrent -update

// Names lists the kinds of file.
var Names = []string{"study", "experiment"}

// object is a schema, or its properties.
type object = map[string]any

// For returns the schema of the named kind of file. It offers the names and options of the given components.
func For(name string, components []host.Entry) ([]byte, error) {
	plain, err := fromLoader(name)
	if err != nil {
		return nil, err
	}
	var root object
	if err := json.Unmarshal(plain, &root); err != nil {
		return nil, err
	}
	walk(root, func(properties object) {
		for key, property := range properties {
			offer(property.(object), key, components)
		}
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(root)
	return text.Bytes(), err
}

func fromLoader(name string) ([]byte, error) {
	switch name {
	case "study":
		return spec.Schema()
	case "experiment":
		return yamlfile.Schema("bolab experiment", experiments.Definition{})
	}
	return nil, fmt.Errorf("unknown kind of file %q%s", name, spelling.Hint(name, Names))
}

// forms returns the schemas that a value may take the form of, or that its items may.
func forms(schema object) []object {
	all := []object{schema}
	choices, _ := schema["anyOf"].([]any)
	for _, choice := range choices {
		all = append(all, forms(choice.(object))...)
	}
	if items, ok := schema["items"].(object); ok {
		all = append(all, forms(items)...)
	}
	return all
}

// walk visits the properties of every object in a schema, innermost first.
func walk(schema object, visit func(properties object)) {
	for _, form := range forms(schema) {
		properties, _ := form["properties"].(object)
		for _, property := range properties {
			walk(property.(object), visit)
		}
		if others, ok := form["additionalProperties"].(object); ok {
			walk(others, visit)
		}
		visit(properties)
	}
}

// offer adds what may be written under a key. Names are examples, not an
// enumeration, since plugins add to them.
func offer(schema object, key string, components []host.Entry) {
	names, rules := choices(key, components)
	if len(names) == 0 {
		return
	}
	for _, form := range forms(schema) {
		properties, isLong := form["properties"].(object)
		if name, ok := properties["name"].(object); ok && key != "problems" {
			name["examples"], form["allOf"] = names, rules
		}
		if !isLong && form["anyOf"] == nil && form["items"] == nil {
			form["examples"] = names
		}
	}
}

// choices returns the names that fit a key, and a rule for the options of each component among them.
func choices(key string, components []host.Entry) (names []string, rules []object) {
	if key == "function" || key == "problems" {
		for _, f := range benchmarks.Functions() {
			names = append(names, f.Name)
		}
	}
	for _, c := range components {
		if string(c.Kind) != key {
			continue
		}
		options := object{}
		for _, o := range c.Options {
			options[o.Name] = optionSchema(o)
		}
		named := object{"properties": object{"name": object{"const": c.Name}}, "required": []string{"name"}, "not": object{"required": []string{"plugin"}}}
		names, rules = append(names, c.Name), append(rules, object{"if": named, "then": object{"properties": options}})
	}
	return names, rules
}

func optionSchema(o sdk.Option) object {
	kind := map[string]any{"float": "number", "int": "integer", "bool": "boolean", "string": []string{"string", "number", "boolean"}}[o.Type()]
	schema := object{"description": o.Doc, "default": o.Default, "type": kind}
	if o.Min != nil {
		schema["minimum"] = *o.Min
	}
	if o.Max != nil {
		schema["maximum"] = *o.Max
	}
	if o.Enum != nil {
		schema["enum"] = o.Enum
	}
	return schema
}
