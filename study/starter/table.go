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
	"github.com/bolab-project/bolab/study/store"
)

const tableOpening = `# A study drafted from a table. Check the ranges, and delete any parameter that is not an input.
#   bolab import FILE TABLE.csv    stores the table's results
#   bolab ask FILE -n 8            suggests what to try next
#   bolab predict FILE POINTS.csv  predicts the result at other settings

`

// Draft is a study that takes the table that it was made from.
type Draft struct {
	Text string
	// Remarks point out the columns that were left out, and the values that may be slips.
	Remarks []string
}

// FromTable drafts a study of one column of a CSV file, with the others as its parameters. With percent, 12% is 12.
func FromTable(path, objective, goal string, percent bool) (draft Draft, err error) {
	own := []string{spec.TrialColumn, spec.StateColumn, outcome.ErrorName(objective)}
	table, err := sheet.Read(path, sheet.Columns{Required: []string{objective}, Optional: own, All: true, Percent: percent})
	if err != nil {
		return Draft{}, err
	}
	stored, err := storedRows(table, objective)
	if err != nil {
		return Draft{}, err
	}
	text, settings := tableOpening+"parameters:\n", make([]string, table.Len())
	var inputs []string
	for _, name := range table.Names() {
		if name == objective || slices.Contains(own, name) {
			continue
		}
		p, err := define(table, name, stored)
		if err != nil {
			return Draft{}, err
		}
		if p.definition == "" {
			remark := fmt.Sprintf("%s was left out: %s", quote(name), p.remark)
			text, draft.Remarks = text+"  # "+remark+"\n", append(draft.Remarks, remark)
			continue
		}
		if p.remark != "" {
			p.definition, draft.Remarks = p.definition+"   # "+p.remark, append(draft.Remarks, quote(name)+": "+p.remark)
		}
		text += fmt.Sprintf("  %s: %s\n", quote(name), p.definition)
		for row, cell := range table.Text(name) {
			settings[row] += cell + "\x00"
		}
		inputs = append(inputs, name)
	}
	if len(inputs) == 0 || len(inputs) > space.MaxParameters {
		return draft, table.Errorf(-1, "", "%d of the columns could be parameters, and a study needs from 1 to %d", len(inputs), space.MaxParameters)
	}
	if spec.IsFormula(objective, inputs, nil) {
		goal = fmt.Sprintf("{goal: %s, literal: true}", goal)
	}
	text += fmt.Sprintf("\nobjectives:\n  %s: %s\n\n", quote(objective), goal)
	if constraint := mixture(table, inputs); constraint != "" {
		// Rows that all fall a little short of the whole leave no setting that meets it.
		if _, err := spec.Parse(path, []byte(text+constraint)); err == nil {
			text += constraint
		}
	}
	draft.Text = text + "# noisy: true   # if the same setting can give different results\n"
	if slices.Sort(settings); len(slices.Compact(settings)) < table.Len() {
		draft.Text = text + "noisy: true   # the table has replicates\n"
	}
	return draft, nil
}

// storedRows reports which rows an import will store: those with a result, and failed runs.
func storedRows(table *sheet.Table, objective string) ([]bool, error) {
	results, err := table.Numbers(objective)
	if err != nil {
		return nil, err
	}
	stored := make([]bool, table.Len())
	for row, state := range table.Text(spec.StateColumn) {
		stored[row] = !math.IsNaN(results[row]) || strings.EqualFold(state, string(store.Failed))
	}
	if !slices.Contains(stored, true) {
		return nil, table.Errorf(-1, objective, "no row has a result")
	}
	return stored, nil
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

// quote returns text as YAML, whose escapes include Go's.
func quote(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
