package space

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

// Type is the type of a parameter.
type Type string

// The types of parameter.
const (
	TypeFloat   Type = "float"
	TypeInt     Type = "int"
	TypeOrdinal Type = "ordinal"
	TypeChoice  Type = "choice"
)

// Parameter is one thing to tune.
type Parameter struct {
	Name string
	Type Type
	// Low and High bound a float or an int, inclusively.
	Low, High float64
	// Step, if not 0, allows only Low, Low+Step and so on.
	Step float64
	// Log gives each order of magnitude the same attention.
	Log bool
	// Values lists the values of an ordinal or a choice, as text. An ordinal
	// whose values are all numbers is ordered by size, any other as listed.
	Values []string
	// When, if not empty, is an expression over other parameters. The
	// parameter is inactive unless it holds.
	When string
}

// Float returns a real parameter.
func Float(name string, low, high float64) Parameter {
	return Parameter{Name: name, Type: TypeFloat, Low: low, High: high}
}

// LogFloat returns a positive real parameter that is searched on a log scale.
func LogFloat(name string, low, high float64) Parameter {
	return Parameter{Name: name, Type: TypeFloat, Low: low, High: high, Log: true}
}

// Stepped returns a real parameter with the values low, low+step and so on.
func Stepped(name string, low, high, step float64) Parameter {
	return Parameter{Name: name, Type: TypeFloat, Low: low, High: high, Step: step}
}

// Int returns an integer parameter.
func Int(name string, low, high int) Parameter {
	return Parameter{Name: name, Type: TypeInt, Low: float64(low), High: float64(high)}
}

// Ordinal returns a parameter with ordered values.
func Ordinal(name string, values ...string) Parameter {
	return Parameter{Name: name, Type: TypeOrdinal, Values: values}
}

// Choice returns a parameter with unordered values.
func Choice(name string, values ...string) Parameter {
	return Parameter{Name: name, Type: TypeChoice, Values: values}
}

// Limits on a space.
const (
	MaxParameters = 2000
	MaxValues     = 100_000
	// maxWhole is the size up to which a float64 holds every integer and half.
	maxWhole = 1 << 51
)

// ParameterError is a mistake in a parameter's definition.
type ParameterError struct {
	Index int
	Name  string
	// Field is the lower-case name of the field at fault.
	Field string
	Err   error
}

func (e *ParameterError) Error() string { return fmt.Sprintf("parameter %q: %v", e.Name, e.Err) }
func (e *ParameterError) Unwrap() error { return e.Err }

// check returns the field at fault and the fault, if there is one.
func (p Parameter) check() (field string, err error) {
	if strings.TrimSpace(p.Name) == "" {
		return "name", errors.New("the name is empty")
	}
	switch p.Type {
	case TypeFloat, TypeInt:
		return p.checkRange()
	case TypeOrdinal, TypeChoice:
		return p.checkValues()
	}
	return "type", fmt.Errorf("unknown type %q; expected float, int, ordinal or choice", p.Type)
}

func (p Parameter) checkRange() (field string, err error) {
	switch {
	case len(p.Values) > 0:
		return "values", fmt.Errorf("type %s takes low and high; for a list of values use ordinal or choice", p.Type)
	case !isFinite(p.High - p.Low):
		return "high", errors.New("low, high and the distance between them must be finite")
	case p.Low > p.High:
		return "low", fmt.Errorf("low (%v) is above high (%v)", p.Low, p.High)
	case p.Log && p.Low <= 0:
		return "low", fmt.Errorf("a log range must start above 0, but low is %v", p.Low)
	case p.Step < 0 || !isFinite(p.Step):
		return "step", fmt.Errorf("step must be positive, not %v", p.Step)
	case p.Log && p.Step != 0 && (p.Type != TypeInt || p.Step != 1):
		return "step", errors.New("step and log cannot be combined; list the values of an ordinal instead")
	case p.Step > p.High-p.Low+p.Step*gridSlack && p.Low < p.High:
		return "step", fmt.Errorf("step (%v) is larger than the range from %v to %v", p.Step, p.Low, p.High)
	case p.Step > 0 && (p.High-p.Low)/p.Step > maxWhole:
		return "step", fmt.Errorf("step (%v) is too small for the range; leave it out", p.Step)
	}
	if p.Type == TypeInt {
		for i, v := range []float64{p.Low, p.High, p.Step} {
			if field := []string{"low", "high", "step"}[i]; v != math.Trunc(v) || math.Abs(v) > maxWhole/2 {
				return field, fmt.Errorf("%s of an int must be a whole number below 1e15, not %v", field, v)
			}
		}
	}
	return "", nil
}

func (p Parameter) checkValues() (field string, err error) {
	switch {
	case p.Low != 0 || p.High != 0 || p.Step != 0 || p.Log:
		return "type", fmt.Errorf("type %s takes values, not low, high, step or log", p.Type)
	case len(p.Values) == 0:
		return "values", fmt.Errorf("type %s needs a list of values", p.Type)
	case len(p.Values) > MaxValues:
		return "values", fmt.Errorf("%d values are more than the limit of %d", len(p.Values), MaxValues)
	}
	numbers := parseAll(p.Values)
	seen := make(map[any]bool, len(p.Values))
	for i, text := range p.Values {
		var key any = text
		if p.Type == TypeOrdinal && numbers != nil {
			key = numbers[i]
		}
		if strings.TrimSpace(text) == "" {
			// In a sheet it would look the same as an inactive parameter.
			return "values", errors.New("a value is empty; use a word such as none")
		}
		if seen[key] {
			return "values", fmt.Errorf("the value %q is listed twice", text)
		}
		seen[key] = true
	}
	return "", nil
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
