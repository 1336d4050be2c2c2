package outcome

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Values holds a trial's finite measurements by name, and their standard errors by [ErrorName].
type Values map[string]float64

// Get returns the named value, or NaN.
func (values Values) Get(name string) float64 {
	if v, ok := values[name]; ok {
		return v
	}
	return math.NaN()
}

// ErrorName returns the name of an outcome's standard error.
func ErrorName(name string) string { return name + "_se" }

// Names lists what a study measures.
type Names struct {
	// Objectives are needed for a trial to be complete. Others may be absent.
	Objectives, Others []string
	// Needed lists the others that a constraint or the budget depends on. A new
	// result must mention them, if only to say that they could not be measured.
	Needed []string
}

// CostName is the name of the outcome, if it is no objective, that says what a trial cost.
const CostName = "cost"

// HasCost reports whether trials measure their own cost.
func (n Names) HasCost() bool { return slices.Contains(n.Others, CostName) }

// Cost returns the measured cost, or 0 if there is none.
func (n Names) Cost(values Values) float64 {
	if !n.HasCost() {
		return 0
	}
	return max(values[CostName], 0)
}

// CheckCost reports a cost that is not positive.
func (n Names) CheckCost(values Values) error {
	if v, given := values[CostName]; given && v <= 0 && n.HasCost() {
		return fmt.Errorf("%s is %v, but what a trial cost must be positive", CostName, v)
	}
	return nil
}

// All returns the objectives and then the others.
func (n Names) All() []string { return slices.Concat(n.Objectives, n.Others) }

// WithErrors is like All, with each name followed by that of its standard error.
func (n Names) WithErrors() []string {
	var names []string
	for _, name := range n.All() {
		names = append(names, name, ErrorName(name))
	}
	return names
}

// Lists returns the values and the standard errors in the order of All, with NaN for those that are absent.
func (n Names) Lists(values Values) (measured, errors []float64) {
	for _, name := range n.All() {
		measured, errors = append(measured, values.Get(name)), append(errors, values.Get(ErrorName(name)))
	}
	return measured, errors
}

// Lacking returns an objective that has no value, or "".
func (n Names) Lacking(values Values) string { return values.firstAbsent(n.Objectives) }

// Omitted returns a needed outcome that values does not mention, or "".
func (n Names) Omitted(values Values) string { return values.firstAbsent(n.Needed) }

func (values Values) firstAbsent(names []string) string {
	for _, name := range names {
		if _, ok := values[name]; !ok {
			return name
		}
	}
	return ""
}

// CheckErrors reports a standard error that is negative or belongs to no value.
func (n Names) CheckErrors(values Values) error {
	for _, name := range n.All() {
		_, measured := values[name]
		switch se, given := values[ErrorName(name)]; {
		case se < 0:
			return fmt.Errorf("%s is %v, but a standard error cannot be negative", ErrorName(name), se)
		case given && !measured:
			return fmt.Errorf("%s is given without %s", ErrorName(name), name)
		}
	}
	return nil
}

// ParseNumber reads a decimal number, which may be NaN or infinite.
func ParseNumber(text string) (float64, error) {
	text = strings.ReplaceAll(strings.TrimSpace(text), "−", "-")
	if strings.EqualFold(text, "-nan") { // as C prints it
		return math.NaN(), nil
	}
	v, err := strconv.ParseFloat(text, 64)
	switch {
	case (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.ContainsAny(text, "_xX"):
		return v, nil
	case strings.Contains(text, ",") && strings.Trim(text, "0123456789,.+-eE") == "":
		return 0, fmt.Errorf("%.80q is not a number; write it with a decimal point and no comma", text)
	}
	return 0, fmt.Errorf("%.80q is not a number", text)
}

// IsFinite reports whether v is neither NaN nor infinite.
func IsFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
