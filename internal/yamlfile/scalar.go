package yamlfile

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/spelling"
)

// setScalar stores v in out, which is text, a number, a bool or a duration.
func setScalar(v *value, out reflect.Value, r rules) error {
	var set func(text string, out reflect.Value, r rules) error
	var wanted string
	switch {
	case out.Kind() == reflect.String:
		set, wanted = setText, "text"
	case out.Kind() == reflect.Bool:
		set, wanted = setBool, "true or false"
	case isDuration(out.Type()):
		set, wanted = setDuration, "a duration such as 90s, 1h30m or 2d"
	case out.CanInt(), out.CanUint():
		set, wanted = setInteger, "a whole number"
	case out.Kind() == reflect.Float64:
		set, wanted = setFloat, "a finite number"
	default:
		panic(unsupported(out.Type()))
	}
	if out.Kind() == reflect.String && v.kind == mapping && len(v.children) == 1 {
		return quoteAdvice(v.children[0])
	}
	err := errType
	if v.kind == scalar && !v.blank() {
		err = set(v.text, out, r)
	}
	if errors.Is(err, errType) {
		return fmt.Errorf("expected %s, found %v%s", wanted, v, spelling.Hint("", r.enum))
	}
	return err
}

// errType says that a text is not of the wanted type, for no special reason.
var errType = errors.New("wrong type")

// quoteAdvice explains text that YAML took for a mapping with the one key v.
func quoteAdvice(v *value) error {
	if v.blank() {
		return fmt.Errorf(`expected text, found keys and values; put it in quotes, as in "{%s}"`, clip(v.key))
	}
	return errors.New("expected text, found keys and values; put text that holds a colon in quotes")
}

func setText(text string, out reflect.Value, r rules) error {
	if r.enum != nil {
		i := indexFold(r.enum, text)
		if i < 0 {
			return fmt.Errorf("unknown value %q%s", clip(text), spelling.Hint(text, r.enum))
		}
		text = r.enum[i]
	}
	if r.required && text == "" {
		return errors.New("must not be empty")
	}
	out.SetString(text)
	return nil
}

func setBool(text string, out reflect.Value, _ rules) error {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		out.SetBool(true)
	case "false", "no", "off":
		out.SetBool(false)
	default:
		return errType
	}
	return nil
}

func setFloat(text string, out reflect.Value, r rules) error {
	x, err := parseFloat(text)
	if err != nil {
		return err
	}
	out.SetFloat(x)
	return r.checkLimits(x, text, "")
}

func setInteger(text string, out reflect.Value, r rules) error {
	x, err := parseFloat(text)
	if err != nil {
		return err
	}
	if err := r.checkLimits(x, text, ""); err != nil {
		return err
	}
	if thousands().MatchString(text) {
		return fmt.Errorf("%s could mean %v or %v; write it without the point", text, x, 1000*x)
	}
	// A float64 would round the last digits of a 64-bit seed.
	exact, ok := new(big.Rat).SetString(tidyNumber(text))
	if !ok || !exact.IsInt() {
		return errType
	}
	switch n := exact.Num(); {
	case out.CanInt() && n.IsInt64() && !out.OverflowInt(n.Int64()):
		out.SetInt(n.Int64())
	case out.CanUint() && n.IsUint64() && !out.OverflowUint(n.Uint64()):
		out.SetUint(n.Uint64())
	case out.CanUint() && x < 0:
		return fmt.Errorf("must be at least 0, found %s", clip(text))
	default:
		return outOfRange(text)
	}
	return nil
}

func outOfRange(text string) error { return fmt.Errorf("%s is out of range", clip(text)) }

func tidyNumber(text string) string { return strings.ReplaceAll(strings.TrimSpace(text), "−", "-") }

// parseFloat reads a finite decimal number.
func parseFloat(text string) (float64, error) {
	s := tidyNumber(text)
	// ParseFloat alone would also take hexadecimal, NaN and infinity.
	if strings.Trim(s, "0123456789+-.,_eE") != "" {
		return 0, errType
	}
	x, err := strconv.ParseFloat(strings.ReplaceAll(s, ",", ""), 64)
	mantissa, _, _ := strings.Cut(strings.ToLower(s), "e")
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, errType
	case strings.Contains(s, ","):
		return 0, errors.New(commaAdvice(s))
	case err != nil, x == 0 && strings.ContainsAny(mantissa, "123456789"):
		return 0, outOfRange(text)
	}
	return x, nil
}

func commaAdvice(number string) string {
	return clip(number) + " holds a comma; write numbers with a decimal point and no thousands separator"
}

func setDuration(text string, out reflect.Value, r rules) error {
	if _, err := parseFloat(text); err == nil {
		return fmt.Errorf("%[1]s needs a unit, as in %[1]ss, %[1]sm, %[1]sh or %[1]sd", clip(text))
	}
	s := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if strings.ContainsAny(s, "+-") {
		return errType
	}
	// time.ParseDuration has no unit for days.
	var days time.Duration
	if count, rest, ok := strings.Cut(s, "d"); ok {
		hours, err := time.ParseDuration(count + "h")
		if err != nil || strings.Trim(count, "0123456789.") != "" {
			return errType
		}
		if hours > math.MaxInt64/24 {
			return outOfRange(text)
		}
		days, s = 24*hours, "0s"+rest
	}
	d, err := time.ParseDuration(s)
	if err != nil {
		return errType
	}
	if d > math.MaxInt64-days {
		return outOfRange(text)
	}
	out.SetInt(int64(days + d))
	return r.checkLimits((days + d).Seconds(), text, "s")
}

func (r rules) checkLimits(x float64, text, unit string) error {
	var relation string
	var bound float64
	switch {
	case r.min != nil && x < *r.min:
		relation, bound = "at least", *r.min
	case r.above != nil && x <= *r.above:
		relation, bound = "above", *r.above
	case r.max != nil && x > *r.max:
		relation, bound = "at most", *r.max
	default:
		return nil
	}
	return fmt.Errorf("must be %s %.15g%s, found %s", relation, bound, unit, clip(text))
}
