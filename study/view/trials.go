package view

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/outcome"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Digits is the number of significant digits in lists that are only to be read.
const Digits = 6

// Trials returns a record per trial. Unless digits is 0, a table rounds outcomes to so many,
// and has [Rounded] settings. A CSV file has no notes, so that it is a sheet to import.
func Trials(file *spec.Study, trials []study.Trial, format output.Format, digits int) output.Records {
	if format != output.Table {
		digits = 0
	}
	records := measurements(file, trials, digits)
	if len(file.Limits) > 0 {
		addColumn(&records, output.Column{Name: spec.FeasibleColumn}, func(i int) any {
			if trials[i].State != store.Complete {
				return nil
			}
			return trials[i].IsFeasible(file)
		})
	}
	return withCircumstances(records, file, trials, format)
}

// Asked is like [Trials] for those that have just been handed out.
func Asked(file *spec.Study, trials []study.Trial, format output.Format) output.Records {
	return withCircumstances(measurements(file, trials, 0), file, trials, format)
}

// measurements returns the columns that every list of trials starts with.
func measurements(file *spec.Study, trials []study.Trial, digits int) output.Records {
	records := output.Records{Columns: slices.Concat(output.Columns(spec.TrialColumn, spec.StateColumn), parameterColumns(file.Space))}
	outcomes := outcomeNames(file, trials)
	for _, name := range outcomes {
		records.Columns = append(records.Columns, output.Column{Name: name, Group: "outcomes", Digits: digits})
	}
	for _, t := range trials {
		row := append(make([]any, 0, len(records.Columns)+1), t.Number, string(t.Shown(file)))
		if digits > 0 {
			t.Setting = Rounded(file.Space, t.Setting)
		}
		row = appendParameters(row, file.Space, t)
		for _, name := range outcomes {
			var cell any
			if v, ok := t.Outcomes[name]; ok {
				cell = v
			}
			row = append(row, cell)
		}
		records.Add(row...)
	}
	return records
}

func withCircumstances(records output.Records, file *spec.Study, trials []study.Trial, format output.Format) output.Records {
	if file.Fidelity != nil {
		addColumn(&records, output.Column{Name: spec.ContinuesColumn}, func(i int) any {
			if trials[i].Continues == 0 {
				return nil
			}
			return trials[i].Continues
		})
	}
	if format != output.CSV && slices.ContainsFunc(trials, func(t study.Trial) bool { return note(t) != "" }) {
		addColumn(&records, output.Column{Name: "note"}, func(i int) any {
			if format == output.Table {
				return Summary(note(trials[i]))
			}
			return note(trials[i])
		})
	}
	return records
}

// History returns the trials that have been corrected, each after its earlier
// versions, which have the time at which they were replaced.
func History(s *study.Study, trials []study.Trial, format output.Format) output.Records {
	var versions []study.Trial
	var replaced []any
	for _, t := range trials {
		earlier := s.History(t.Number)
		for _, v := range earlier {
			v.Started = v.Ended // a version is never queued
			versions, replaced = append(versions, v), append(replaced, v.Ended.Format(time.RFC3339))
		}
		if len(earlier) > 0 {
			versions, replaced = append(versions, t), append(replaced, nil)
		}
	}
	records := Trials(s.Spec, versions, format, 0)
	addColumn(&records, output.Column{Name: "replaced"}, func(i int) any { return replaced[i] })
	return records
}

// addColumn adds a column of bolab's own, under a name that the user's do not have.
func addColumn(records *output.Records, column output.Column, cell func(row int) any) {
	for slices.ContainsFunc(records.Columns, func(c output.Column) bool { return strings.EqualFold(c.Name, column.Name) }) {
		column.Name = "bolab_" + column.Name
	}
	records.Columns = append(records.Columns, column)
	for i := range records.Rows {
		records.Rows[i] = append(records.Rows[i], cell(i))
	}
}

func parameterColumns(s *space.Space) []output.Column {
	columns := output.Columns(s.Names()...)
	for j := range columns {
		columns[j].Group = "parameters"
	}
	return columns
}

func appendParameters(row []any, s *space.Space, t study.Trial) []any {
	for j, column := range s.Columns() {
		switch {
		case t.Setting == nil:
			row = append(row, t.Parameters.Get(column.Name))
		case math.IsNaN(t.Setting[j]):
			row = append(row, nil)
		case s.IsText(j):
			row = append(row, s.Format(j, t.Setting[j]))
		case s.IsContinuous(j):
			row = append(row, t.Setting[j])
		default:
			row = append(row, json.Number(s.Format(j, t.Setting[j])))
		}
	}
	return row
}

// outcomeNames lists every outcome, and the standard errors that some trial has.
func outcomeNames(file *spec.Study, trials []study.Trial) []string {
	var names []string
	for _, name := range file.Outcomes.All() {
		names = append(names, name)
		se := outcome.ErrorName(name)
		if slices.ContainsFunc(trials, func(t study.Trial) bool { _, ok := t.Outcomes[se]; return ok }) {
			names = append(names, se)
		}
	}
	return names
}

func note(t study.Trial) string {
	switch {
	case t.IsQueued():
		return strings.TrimSuffix("queued: "+t.Note, ": ")
	case t.Rerun > 0 && t.State == store.Lost:
		return fmt.Sprintf("%s; see trial %d", t.Note, t.Rerun)
	case t.Rerun > 0:
		return strings.TrimPrefix(fmt.Sprintf("%s; came late, and trial %d ran it again", t.Note, t.Rerun), "; ")
	}
	return t.Note
}

// Setting returns a trial's active parameters on one line.
func Setting(s *space.Space, t study.Trial) string {
	var pairs []string
	t.Setting = Rounded(s, t.Setting)
	for j, cell := range appendParameters(nil, s, t) {
		if cell != nil {
			pairs = append(pairs, s.Columns()[j].Name+"="+output.Harmless(output.Text(cell, 0)))
		}
	}
	return strings.Join(pairs, " ")
}
