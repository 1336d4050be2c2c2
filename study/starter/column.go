package starter

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study/outcome"
)

// maxChoices is the most distinct words in a column that is taken for a choice.
const maxChoices = 100

// parameter is what a column suggests.
type parameter struct {
	// definition is YAML. If it is empty, remark says why.
	definition, remark string
}

// define allows for the values in every row, but only the rows that will be stored must have one.
func define(table *sheet.Table, name string, stored []bool) (parameter, error) {
	cells, err := table.Words(name)
	if err != nil {
		return parameter{}, err
	}
	if holdsDates(name, cells) {
		return parameter{remark: "it holds dates"}, nil
	}
	numbers, err := table.Numbers(name)
	isText := err != nil
	for row, cell := range cells {
		if stored[row] && (cell == "" || !isText && math.IsNaN(numbers[row])) {
			return parameter{remark: fmt.Sprint("it has no value in line ", table.Line(row))}, nil
		}
	}
	switch values := slices.DeleteFunc(numbers, math.IsNaN); {
	case errors.Is(err, sheet.ErrPercent) || errors.Is(err, sheet.ErrUnits):
		return parameter{}, err
	case isText && 2*countNumbers(cells) > len(cells):
		return parameter{remark: strings.SplitN(err.Error(), "\n", 2)[0]}, nil
	case isText:
		return defineChoice(cells, stored), nil //nolint:nilerr // a column that is not of numbers is one of words
	case countsRows(name, values):
		return parameter{remark: "it numbers the rows"}, nil
	default:
		return parameter{definition: fmt.Sprintf("{type: float, low: %s, high: %s}", sheet.FormatNumber(slices.Min(values)), sheet.FormatNumber(slices.Max(values)))}, nil
	}
}

func defineChoice(cells []string, stored []bool) parameter {
	tried, count := map[string]bool{}, 0
	for row, cell := range cells {
		if stored[row] || !sheet.Missing(cell) {
			word := norm.NFC.String(cell) // an accent can be typed in two ways that look the same
			tried[word], count = tried[word] || stored[row], count+1
		}
	}
	if len(tried) > maxChoices || len(tried) == count && count > 8 {
		return parameter{remark: "its words look like labels or notes"}
	}
	var quoted, remarks []string
	words := slices.Sorted(maps.Keys(tried))
	for i, word := range words {
		quoted = append(quoted, quote(word))
		// Such words are not merged, since CO is not Co.
		if k := slices.IndexFunc(words[:i], func(other string) bool { return areAlike(word, other) }); k >= 0 {
			remarks = append(remarks, fmt.Sprintf("if %s and %s are the same, delete one", quoted[k], quoted[i]))
		} else if !tried[word] {
			remarks = append(remarks, quoted[i]+" has no result yet")
		}
	}
	return parameter{fmt.Sprintf("{type: choice, values: [%s]}", strings.Join(quoted, ", ")), strings.Join(remarks[:min(len(remarks), 3)], "; ")}
}

func areAlike(a, b string) bool {
	return sheet.Match(strings.TrimRight(a, ".,"), []string{strings.TrimRight(b, ".,")}) == 0
}

var date = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^((19|20)\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/. ](\d\d?|\pL{3})[-/. ](19|20)\d\d)($|[ T])`)
})

// holdsDates goes by the name too, as a spreadsheet may have turned the dates into numbers.
func holdsDates(name string, cells []string) bool {
	return sheet.Match(name, []string{"date", "timestamp"}) >= 0 || slices.ContainsFunc(cells, date().MatchString) &&
		!slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && !date().MatchString(cell) })
}

// countsRows reports whether a column counts upwards, under a name that row numbers have.
func countsRows(name string, values []float64) bool {
	for i, v := range values {
		if v != math.Trunc(v) || i > 0 && v <= values[i-1] {
			return false
		}
	}
	return sheet.Match(strings.TrimRight(name, ".#"), []string{"", "id", "index", "entry", "row", "run", "no", "nr", "number", "sample", "experiment"}) >= 0
}

func countNumbers(cells []string) (count int) {
	for _, cell := range cells {
		if _, err := outcome.ParseNumber(strings.Replace(cell, ",", ".", 1)); err == nil {
			count++
		}
	}
	return count
}
