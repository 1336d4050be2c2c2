package studypage

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bolab-project/bolab/report/table"
)

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(s string) bool { return s == "" }), " ")
}

// only is like [fmt.Sprintf] if a condition holds, and is otherwise empty.
func only(condition bool, format string, args ...any) string {
	if !condition {
		return ""
	}
	return fmt.Sprintf(format, args...)
}

// sentence makes one of a message that starts with a word of bolab's own, or is empty.
func sentence(message string) string {
	if message == "" {
		return ""
	}
	return strings.ToUpper(message[:1]) + message[1:] + "."
}

func percent(share float64) string { return table.Decimals(100*share+0, 0) + "%" }

var secrets = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)[a-z][a-z0-9+.-]*://\S+|\S+:\S+@\S+|\w*(password|passwd|pwd)["']?\s*[=:]\s*('[^']*'|"[^"]*"|\S+)`)
})

// discreet hides the addresses and passwords in what a command or a plugin has printed, since a page gets passed round.
func discreet(text string) string { return secrets().ReplaceAllLiteralString(text, "[hidden]") }

// format writes the numbers of one column alike.
type format func(float64) string

// formatFor returns one that writes values as they were typed if they are short, and
// otherwise with so many significant digits, and more if they differ little for their size.
func formatFor(values []float64, digits int) format {
	values = slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(values)
	decimals, short := 0, true
	for _, v := range values {
		whole, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
		if decimals = max(decimals, len(fraction)); decimals > digits || len(whole) > 12 {
			short = false
			break
		}
	}
	if short {
		return func(v float64) string { return table.Decimals(v+0, decimals) }
	}
	if spread := values[len(values)*3/4] - values[len(values)/4]; spread > 0 {
		digits += int(min(max(math.Log10(math.Abs(values[len(values)/2])/spread), 0), float64(17-digits)))
	}
	return func(v float64) string { return table.Significant(v, digits) }
}

// estimate writes a prediction and its interval, with the digits that the interval's width supports.
func estimate(centre, low, high float64) string {
	digits := 3
	if high > low {
		digits += int(min(max(math.Log10(math.Abs(centre)/(high-low)), 0), 12))
	}
	return table.Significant(centre, digits) + " " + table.Interval(low, high, digits).Shown
}
