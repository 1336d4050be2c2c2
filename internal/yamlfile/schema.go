package yamlfile

import (
	"encoding/json"
	"reflect"
	"time"
)

// Schema returns a JSON Schema (draft-07) of the files that Load reads into
// defaults, a struct or a pointer to one, whose values are given as the defaults.
// Its type must not contain itself. The schema is for completion in editors, and
// knows keys and words only in their listed letter case.
func Schema(title string, defaults any) ([]byte, error) {
	s := schemaOf(reflect.ValueOf(defaults), rules{required: true})
	s.Dialect, s.Title = "http://json-schema.org/draft-07/schema#", title
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return nil, err
	}
	return append(data, '\n'), nil
}

type schema struct {
	Dialect       string             `json:"$schema,omitempty"`
	Title         string             `json:"title,omitempty"`
	Description   string             `json:"description,omitempty"`
	Type          []string           `json:"type,omitempty"`
	Default       any                `json:"default,omitempty"`
	Enum          []string           `json:"enum,omitempty"`
	Pattern       string             `json:"pattern,omitempty"`
	Minimum       *float64           `json:"minimum,omitempty"`
	Above         *float64           `json:"exclusiveMinimum,omitempty"`
	Maximum       *float64           `json:"maximum,omitempty"`
	Items         *schema            `json:"items,omitempty"`
	MinItems      int                `json:"minItems,omitempty"`
	MaxItems      int                `json:"maxItems,omitempty"`
	Properties    map[string]*schema `json:"properties,omitempty"`
	Required      []string           `json:"required,omitempty"`
	Others        any                `json:"additionalProperties,omitempty"` // false or a *schema
	MinProperties int                `json:"minProperties,omitempty"`
	AnyOf         []*schema          `json:"anyOf,omitempty"`
}

func schemaOf(v reflect.Value, r rules) *schema {
	switch t := v.Type(); {
	case isNode(t):
		return &schema{}
	case t.Kind() == reflect.Pointer && v.IsNil():
		return schemaOf(newValue(t.Elem()), r)
	case t.Kind() == reflect.Pointer:
		return schemaOf(v.Elem(), r)
	case t.Kind() == reflect.Struct:
		return structSchema(v)
	case isMap(t):
		s := &schema{Type: []string{"object", "null"}, Others: schemaOf(newValue(valueType(t)), r.forItems())}
		if r.required {
			s.Type, s.MinProperties = s.Type[:1], 1
		}
		return s
	case isList(t):
		return listSchema(t, r)
	}
	return scalarSchema(v, r)
}

func structSchema(v reflect.Value) *schema {
	l := layoutOf(v.Type())
	s := &schema{Type: []string{"object"}, Properties: make(map[string]*schema), Others: false}
	for _, f := range l.fields {
		property := schemaOf(v.FieldByIndex(f.index), f.rules)
		property.Description = f.doc
		s.Properties[f.name] = property
		if f.required {
			s.Required = append(s.Required, f.name)
		}
	}
	if s.Required == nil {
		s.Type = append(s.Type, "null")
	}
	if l.rest != nil {
		s.Others = schemaOf(v.FieldByIndex(l.rest.index), l.rest.rules).Others
	}
	if l.short != nil {
		return &schema{AnyOf: []*schema{s.Properties[l.short.name], s}}
	}
	return s
}

func listSchema(t reflect.Type, r rules) *schema {
	s := &schema{Type: []string{"array"}, Items: schemaOf(newValue(t.Elem()), r.forItems())}
	if t.Elem().Kind() == reflect.String && r.enum == nil {
		s.Items.Type = append(s.Items.Type, "null") // the word, as a choice
	}
	switch {
	case t.Kind() == reflect.Array:
		s.MinItems, s.MaxItems = t.Len(), t.Len()
	case r.required:
		s.MinItems = 1
	default:
		s.Type = append(s.Type, "null")
	}
	if r.single {
		return &schema{AnyOf: []*schema{s.Items, s}}
	}
	return s
}

func scalarSchema(v reflect.Value, r rules) *schema {
	s := &schema{Enum: r.enum, Minimum: r.min, Above: r.above, Maximum: r.max}
	if !v.IsZero() {
		s.Default = v.Interface()
	}
	switch {
	case v.Kind() == reflect.String && r.enum != nil:
		s.Type = []string{"string"}
	case v.Kind() == reflect.String:
		s.Type = []string{"string", "number", "boolean"} // all are kept as text
	case v.Kind() == reflect.Bool:
		s.Type = []string{"boolean"}
	case isDuration(v.Type()):
		s = &schema{Type: []string{"string"}, Pattern: `^([0-9.]+ *(d|h|m|s|ms|us|µs|ns) *)+$`}
		if !v.IsZero() {
			s.Default = time.Duration(v.Int()).String()
		}
	case v.CanInt(), v.CanUint():
		s.Type = []string{"integer"}
	case v.Kind() == reflect.Float64:
		s.Type = []string{"number"}
	default:
		panic(unsupported(v.Type()))
	}
	return s
}
