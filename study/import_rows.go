package study

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/internal/sheet"
	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// row is a row of a sheet of results.
type row struct {
	Report
	index int
	// label is the cell in the trial column.
	label string
	// number is 0 unless the trial column holds one, and said is "" unless the state column does.
	number int
	said   store.State
}

// isResult reports whether the row holds a result to keep.
func (r row) isResult(file *spec.Study) bool {
	return r.said != store.Retracted && (r.Failed || file.Outcomes.Lacking(r.Values) == "")
}

// readTable reads a sheet that has every parameter, or else trial numbers to stand for them.
func readTable(file *spec.Study, path string, percent bool) (*sheet.Table, error) {
	all := slices.Concat([]string{spec.TrialColumn, spec.StateColumn}, file.Space.Names(), file.Outcomes.WithErrors())
	// An export has these, and they follow from the rest.
	if len(file.Limits) > 0 && sheet.Match(spec.FeasibleColumn, all) < 0 {
		all = append(all, spec.FeasibleColumn)
	}
	if file.Fidelity != nil && sheet.Match(spec.ContinuesColumn, all) < 0 {
		all = append(all, spec.ContinuesColumn)
	}
	parse := func(required ...string) (*sheet.Table, error) {
		required = slices.Concat(required, file.Outcomes.Objectives)
		optional := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(required, name) })
		return sheet.Read(path, sheet.Columns{Required: required, Optional: optional, Percent: percent})
	}
	table, err := parse(file.Columns().Required...)
	if err == nil {
		return table, nil
	}
	table, numberedErr := parse(spec.TrialColumn)
	if numberedErr != nil {
		return nil, err
	}
	// Passing over a misspelt column would lose the values that were really used.
	for _, name := range file.Columns().Required {
		if _, near := spelling.Nearest(name, table.Ignored()); near && !table.Has(name) {
			return nil, err
		}
	}
	return table, nil
}

func readRows(file *spec.Study, table *sheet.Table) ([]row, error) {
	settings, err := file.Cells(table)
	errs := []error{err}
	rows := make([]row, table.Len())
	for i, label := range table.Text(spec.TrialColumn) {
		rows[i] = row{Report: Report{Setting: settings[i], Values: outcome.Values{}}, index: i, label: label, number: parseTrialNumber(label)}
	}
	for _, name := range file.Outcomes.WithErrors() {
		errs = append(errs, readOutcome(table, name, rows))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	var m mistakes
	for i, cell := range table.Text(spec.StateColumn) {
		r := &rows[i]
		r.said = store.State(strings.ToLower(cell))
		r.Failed = r.said == store.Failed
		if r.said == Stopped && file.Fidelity != nil {
			r.said = store.Complete
		}
		if r.said == Stopped {
			m.add(table.Errorf(i, spec.StateColumn, "a stopped trial's result is at less than the full effort, and this study has no fidelity to say so"))
		} else if r.said != "" && !slices.Contains(States, r.said) {
			m.add(table.Errorf(i, spec.StateColumn, "%.60q is not a state; write failed for a run that gave no result, or leave the cell empty", cell))
		} else if lacking := file.Outcomes.Lacking(r.Values); r.said == store.Complete && lacking != "" {
			m.add(table.Errorf(i, lacking, "the row is marked %s but has no value", strings.ToLower(cell)))
		}
	}
	return rows, m.err()
}

// parseTrialNumber returns 0 for a label that is not one of bolab's numbers.
func parseTrialNumber(label string) int {
	if label == "" {
		return 0
	}
	// A spreadsheet may have formatted 3 as 3.00 or 3,00.
	if whole, zeros, ok := strings.Cut(strings.Replace(label, ",", ".", 1), "."); ok && strings.Trim(zeros, "0") == "" && len(zeros) != 3 {
		label = whole
	}
	number, err := strconv.Atoi(label)
	if err != nil || number < 0 {
		return 0
	}
	return number
}

func readOutcome(table *sheet.Table, name string, rows []row) error {
	if !table.Has(name) {
		return nil
	}
	values, err := table.Numbers(name)
	if err != nil && slices.ContainsFunc(table.Text(name), func(cell string) bool { return strings.HasPrefix(strings.ToLower(cell), "fail") }) {
		return fmt.Errorf("%w\nTo mark a run as failed, leave its result empty and write failed in a column named state", err)
	}
	for i, v := range values {
		if !math.IsNaN(v) {
			rows[i].Values[name] = v
		}
	}
	return err
}

// mistakes collects the first few errors in a sheet.
type mistakes []error

func (m *mistakes) add(err error) {
	if len(*m) < spec.MaxMistakes {
		*m = append(*m, err)
	}
}

func (m mistakes) err() error { return errors.Join(m...) }
