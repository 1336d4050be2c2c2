package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Cell is what people see of one or more values.
type Cell struct {
	Shown string
	// Values holds a string or a number for each of the column's names.
	Values []any
}

// none is shown for NaN.
const none = "–"

// Text returns a cell of text.
func Text(text string) Cell { return Cell{text, []any{text}} }

// Count returns a cell with a whole number.
func Count(n int) Cell { return Cell{strconv.Itoa(n), []any{n}} }

// Number returns a cell that shows so many significant digits.
func Number(x float64, digits int) Cell { return Cell{Significant(x, digits), []any{x}} }

// Fixed returns a cell that shows so many decimals.
func Fixed(x float64, decimals int) Cell { return Cell{Decimals(x, decimals), []any{x}} }

// Probability returns a cell with a p-value.
func Probability(p float64) Cell {
	if p < 0.001 {
		return Cell{"<0.001", []any{p}}
	}
	return Fixed(p, 3)
}

// Interval returns a cell with the ends of one, which is empty if either is NaN.
func Interval(low, high float64, digits int) Cell {
	cell := Cell{Values: []any{low, high}}
	if !math.IsNaN(low) && !math.IsNaN(high) {
		cell.Shown = fmt.Sprintf("[%s, %s]", Significant(low, digits), Significant(high, digits))
	}
	return cell
}

// Range returns a cell with the whole numbers from first to last.
func Range(first, last int) Cell {
	cell := Cell{strconv.Itoa(first), []any{first, last}}
	if last != first {
		cell.Shown += "–" + strconv.Itoa(last)
	}
	return cell
}

// Decimals writes x with so many of them.
func Decimals(x float64, decimals int) string {
	switch {
	case math.IsNaN(x):
		return none
	case math.Abs(x) >= 1e15:
		return Significant(x, 3)
	}
	return strings.Replace(strconv.FormatFloat(x, 'f', decimals, 64), "-", "−", 1)
}

// Significant writes x with so many digits, including zeros at the end, and with a power of ten if it is very large or small.
func Significant(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return none
	case math.IsInf(x, 1):
		return "∞"
	case math.IsInf(x, -1):
		return "−∞"
	case x == 0:
		return "0"
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	if power >= -4 && power < max(digits, 6) {
		return Decimals(x, max(digits-1-power, 0))
	}
	raised := strings.Map(func(r rune) rune { return []rune(superscripts)[strings.IndexRune(plainScripts, r)] }, strconv.Itoa(power))
	return strings.Replace(mantissa, "-", "−", 1) + "×10" + raised
}

const plainScripts, superscripts = "-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
