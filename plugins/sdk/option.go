package sdk

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/internal/spelling"
)

// Option describes one setting of a component.
type Option struct {
	Name string
	Doc  string
	// Default is a float64, an int, a bool or a string, and gives the option its type.
	Default any
	// Min and Max are a number's inclusive limits, or nil.
	Min, Max *float64
	// Enum lists a string's legal values. It is empty when any will do.
	Enum []string
	// Path reports that a string names a file or a folder. The component gets it as an absolute path, unless it is empty.
	Path bool
}

// Options holds a float64, an int, a bool or a string for each option's name.
type Options map[string]any

// OptionError is a mistake that lies in one option.
type OptionError struct {
	Option string
	Err    error
}

func (e *OptionError) Error() string { return fmt.Sprintf("option %s: %v", e.Option, e.Err) }

func (e *OptionError) Unwrap() error { return e.Err }

// Type returns "float", "int", "bool" or "string", or "" if o has no valid default.
func (o Option) Type() string {
	switch o.Default.(type) {
	case float64:
		return "float"
	case int:
		return "int"
	case bool:
		return "bool"
	case string:
		return "string"
	}
	return ""
}

func (o Option) checkDeclaration() error {
	switch kind := o.Type(); {
	case kind == "":
		return errors.New("it has no default of a known type")
	case len(o.Enum) > 0 && kind != "string":
		return errors.New("only a string can list its legal values")
	case o.Path && kind != "string":
		return errors.New("only a string can be a path")
	case (o.Min != nil || o.Max != nil) && kind != "float" && kind != "int":
		return errors.New("only a number can have limits")
	}
	if _, err := o.parse(fmt.Sprint(o.Default)); err != nil {
		return fmt.Errorf("its default is illegal: %w", err)
	}
	return nil
}

// parse returns the legal value that text spells.
func (o Option) parse(text string) (any, error) {
	switch o.Default.(type) {
	case float64:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, fmt.Errorf("%q is not a finite number", text)
		}
		return x, o.checkLimits(x, text)
	case int:
		n, ok := parseWhole(text)
		if !ok {
			return nil, fmt.Errorf("%q is not a whole number", text)
		}
		return n, o.checkLimits(float64(n), text)
	case bool:
		yes := strings.EqualFold(text, "true")
		if !yes && !strings.EqualFold(text, "false") {
			return nil, fmt.Errorf("%q is neither true nor false", text)
		}
		return yes, nil
	}
	text = spelling.Listed(text, o.Enum)
	if len(o.Enum) > 0 && !slices.Contains(o.Enum, text) {
		return nil, fmt.Errorf("unknown value %q%s", text, spelling.Hint(text, o.Enum))
	}
	return text, nil
}

// parseWhole reads a decimal integer, which may be written like 1e3.
func parseWhole(text string) (int, bool) {
	if n, err := strconv.Atoi(text); err == nil {
		return n, true
	}
	x, err := strconv.ParseFloat(text, 64)
	return int(x), err == nil && x == math.Trunc(x) && math.Abs(x) < 1<<53
}

func (o Option) checkLimits(x float64, text string) error {
	switch {
	case o.Min != nil && x < *o.Min:
		return fmt.Errorf("%s is below the minimum of %v", text, *o.Min)
	case o.Max != nil && x > *o.Max:
		return fmt.Errorf("%s is above the maximum of %v", text, *o.Max)
	}
	return nil
}
