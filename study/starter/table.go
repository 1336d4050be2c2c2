package starter

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/floats"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
)

const tableOpening = `# A study drafted from a table. Check the ranges, and delete any parameter that is not an input.
#   bolab import FILE TABLE.csv    stores the table's results
#   bolab ask FILE -n 8            suggests what to try next
#   bolab predict FILE POINTS.csv  predicts the result at other settings

`

// maxChoices is the most distinct words in a column that is taken for a choice.
const maxChoices = 100

// FromTable drafts a study of one column of a CSV file, with the others as its parameters.
func FromTable(path, objective, goal string) (string, error) {
	table, err := sheet.Read(path, sheet.Columns{
		Required: []string{objective}, Optional: []string{spec.TrialColumn, spec.StateColumn, outcome.ErrorName(objective)}, All: true,
	})
	if err != nil {
		return "", err
	}
	results, err := table.Numbers(objective)
	if err != nil {
		return "", err
	}
	text, settings := tableOpening+"parameters:\n", make([]string, table.Len())
	var inputs []string
	for _, name := range table.Names() {
		if name == objective || name == outcome.ErrorName(objective) || name == spec.TrialColumn || name == spec.StateColumn {
			continue
		}
		definition, objection := define(table, name, results)
		if objection != "" {
			text += fmt.Sprintf("  # %s was left out: %s\n", quote(name), objection)
			continue
		}
		text += fmt.Sprintf("  %s: %s\n", quote(name), definition)
		for row, cell := range table.Text(name) {
			settings[row] += cell + "\x00"
		}
		inputs = append(inputs, name)
	}
	if len(inputs) == 0 || len(inputs) > space.MaxParameters {
		return "", table.Errorf(-1, "", "%d of the columns could be parameters, and a study needs from 1 to %d", len(inputs), space.MaxParameters)
	}
	text += fmt.Sprintf("\nobjectives:\n  %s: %s\n\n", quote(objective), goal) + mixture(table, inputs)
	if slices.Sort(settings); len(slices.Compact(settings)) < table.Len() {
		return text + "noisy: true   # the table has replicates\n", nil
	}
	return text + "# noisy: true   # if the same setting can give different results\n", nil
}

// define returns the YAML of the parameter that a column suggests, or else why it suggests none.
func define(table *sheet.Table, name string, results []float64) (definition, objection string) {
	cells, err := table.Words(name)
	if err != nil {
		return "", err.Error()
	}
	numbers, err := table.Numbers(name)
	var words []string
	var values []float64
	for row, result := range results {
		switch {
		case math.IsNaN(result):
		case cells[row] == "" || err == nil && math.IsNaN(numbers[row]):
			return "", fmt.Sprint("it has no value in line ", table.Line(row))
		case err == nil:
			values = append(values, numbers[row])
		default:
			words = append(words, quote(cells[row]))
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(words)))
	switch {
	case len(values)+len(words) == 0:
		return "", "no row has a result"
	case err == nil && countsRows(name, values):
		return "", "it numbers the rows"
	case err == nil:
		return fmt.Sprintf("{type: float, low: %s, high: %s}", sheet.FormatNumber(slices.Min(values)), sheet.FormatNumber(slices.Max(values))), ""
	case 2*countNumbers(cells) > len(cells):
		return "", strings.SplitN(err.Error(), "\n", 2)[0]
	case len(distinct) > maxChoices || len(distinct) == len(words) && len(words) > 8:
		return "", "its words look like labels or notes"
	}
	return fmt.Sprintf("{type: choice, values: [%s]}%s", strings.Join(distinct, ", "), caseWarning(distinct)), ""
}

// caseWarning returns a comment on two words that differ only in letter case.
// They are not merged, since CO is not Co.
func caseWarning(words []string) string {
	for i, word := range words {
		if k := slices.IndexFunc(words[:i], func(other string) bool { return strings.EqualFold(word, other) }); k >= 0 {
			return fmt.Sprintf("   # if %s and %s are the same, delete one", words[k], word)
		}
	}
	return ""
}

// mixture returns the constraint that the numeric inputs sum to 1 or to 100, if every row has them do so.
func mixture(table *sheet.Table, inputs []string) string {
	sums := make([]float64, table.Len())
	var parts []string
	for _, name := range inputs {
		if numbers, err := table.Numbers(name); err == nil {
			parts = append(parts, name)
			floats.Add(sums, numbers)
		}
	}
	const weighing = 0.02
	for _, whole := range []float64{1, 100} {
		if len(parts) > 1 && !slices.ContainsFunc(sums, func(sum float64) bool { return math.Abs(sum-whole) > weighing*whole }) {
			return fmt.Sprintf("constraints:   # as in the table\n  - %q\n\n", fmt.Sprint(strings.Join(parts, " + "), " == ", whole))
		}
	}
	return ""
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

// quote returns text as YAML, whose escapes include Go's.
func quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
