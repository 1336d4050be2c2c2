package sdk

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// optionField is an option and the place in a struct that holds it.
type optionField struct {
	Option
	index []int
}

// optionFields reads the options that the tags of a component's value declare.
func optionFields(defaults any) ([]optionField, error) {
	value := reflect.Indirect(reflect.ValueOf(defaults))
	if !value.IsValid() {
		return nil, errors.New("its value is nil")
	}
	if value.Kind() != reflect.Struct {
		return nil, nil
	}
	var fields []optionField
	for _, field := range reflect.VisibleFields(value.Type()) {
		if _, tagged := field.Tag.Lookup("option"); !tagged {
			continue
		}
		option, err := readOption(value, field)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", field.Name, err)
		}
		fields = append(fields, optionField{option, field.Index})
	}
	return fields, nil
}

func readOption(value reflect.Value, field reflect.StructField) (Option, error) {
	option := Option{Name: field.Tag.Get("option"), Doc: field.Tag.Get("doc"), Path: field.Tag.Get("path") == "true"}
	if !field.IsExported() {
		return option, errors.New("an option must be exported")
	}
	for _, i := range field.Index {
		// Copies of the component would share whatever lies behind a pointer.
		if value.Kind() == reflect.Pointer {
			return option, errors.New("a struct with options must be embedded by value, not by pointer")
		}
		value = value.Field(i)
	}
	switch value.Kind() {
	case reflect.Float64:
		option.Default = value.Float()
	case reflect.Int:
		option.Default = int(value.Int())
	case reflect.Bool:
		option.Default = value.Bool()
	case reflect.String:
		option.Default = value.String()
	default:
		return option, fmt.Errorf("an option must be a float64, an int, a bool or a string, not a %v", field.Type)
	}
	if list, ok := field.Tag.Lookup("enum"); ok {
		for name := range strings.SplitSeq(list, ",") {
			option.Enum = append(option.Enum, strings.TrimSpace(name))
		}
	}
	var err error
	if option.Min, err = readLimit(field.Tag, "min"); err == nil {
		option.Max, err = readLimit(field.Tag, "max")
	}
	return option, err
}

func readLimit(tag reflect.StructTag, key string) (*float64, error) {
	text, ok := tag.Lookup(key)
	if !ok {
		return nil, nil
	}
	limit, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, fmt.Errorf("its %s %q is not a number", key, text)
	}
	return &limit, nil
}

func setOptions(part reflect.Value, fields []optionField, options Options) error {
	for name, value := range options {
		i := slices.IndexFunc(fields, func(f optionField) bool { return f.Name == name })
		if i < 0 {
			return &OptionError{name, errors.New("there is no such option")}
		}
		if reflect.TypeOf(value) != reflect.TypeOf(fields[i].Default) {
			return &OptionError{name, fmt.Errorf("got a %T, want a %T", value, fields[i].Default)}
		}
		field := part.FieldByIndex(fields[i].index)
		field.Set(reflect.ValueOf(value).Convert(field.Type()))
	}
	return nil
}
