package benchmarks

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
)

// Table is a problem whose candidates are the rows of a table of measurements.
type Table struct {
	Problem
	// Digest identifies the data that the problem uses. It does not depend on
	// the order of rows and columns, or on how the file was saved.
	Digest string
}

// measurement is a setting and its outcomes.
type measurement struct {
	setting  space.Setting
	outcomes []float64
}

// ReadTable reads a CSV file as a problem. Without inputs, every column that is
// not an objective is one, in alphabetical order.
//
// A column of numbers becomes a float over its range, or an ordinal if it has
// few values, and any other column a choice. Rows with equal inputs are averaged
// into one candidate, leaving out those that lack an objective's value. A
// candidate with no row left fails when it is evaluated. Each of several
// objectives that has no reference gets one from the table's Pareto front.
func ReadTable(path string, inputs []string, objectives []Objective) (Table, error) {
	outputs := make([]string, len(objectives))
	for k, objective := range objectives {
		outputs[k] = objective.Name
	}
	file, inputs, err := readColumns(path, inputs, outputs)
	if err != nil {
		return Table{}, err
	}
	s, settings, err := readInputs(file, inputs)
	if err != nil {
		return Table{}, err
	}
	rows, err := readOutcomes(file, settings, outputs)
	if err != nil {
		return Table{}, err
	}
	table, err := newTable(s, objectives, averageReplicates(rows))
	if err != nil {
		return Table{}, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}

// readColumns reads the file, and returns it with the names of its inputs.
func readColumns(path string, inputs, outputs []string) (*sheet.Table, []string, error) {
	names := slices.Concat(inputs, outputs)
	if len(outputs) == 0 {
		return nil, nil, errors.New("a table needs an objective")
	}
	if len(outputs) > MaxObjectives {
		return nil, nil, fmt.Errorf("%d objectives are more than the limit of %d", len(outputs), MaxObjectives)
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return nil, nil, fmt.Errorf("the column %q is named twice among the inputs and objectives", name)
		}
	}
	file, err := sheet.Read(path, sheet.Columns{Required: names, All: len(inputs) == 0})
	if err != nil {
		return nil, nil, err
	}
	if len(inputs) == 0 {
		inputs = slices.DeleteFunc(slices.Sorted(slices.Values(file.Names())), func(name string) bool {
			return slices.Contains(outputs, name)
		})
	}
	switch {
	case len(inputs) == 0:
		return nil, nil, fmt.Errorf("%s has no column besides the objectives", path)
	case file.Len() == 0:
		return nil, nil, fmt.Errorf("%s has no rows below its header", path)
	}
	return file, inputs, nil
}

// readOutcomes pairs each row's setting with its outcomes, which are nil if one is missing.
func readOutcomes(file *sheet.Table, settings []space.Setting, outputs []string) ([]measurement, error) {
	rows := make([]measurement, len(settings))
	for _, name := range outputs {
		values, err := file.Numbers(name)
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			rows[i] = measurement{settings[i], append(rows[i].outcomes, v)}
		}
	}
	for i, row := range rows {
		if slices.ContainsFunc(row.outcomes, math.IsNaN) {
			rows[i].outcomes = nil
		}
	}
	return rows, nil
}

// averageReplicates returns a measurement per setting, in sorted order. It adds
// replicates in sorted order too, so that not even rounding depends on the file's.
func averageReplicates(rows []measurement) (means []measurement) {
	slices.SortFunc(rows, func(a, b measurement) int {
		if order := slices.Compare(a.setting, b.setting); order != 0 {
			return order
		}
		return slices.Compare(a.outcomes, b.outcomes)
	})
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && slices.Equal(rows[n].setting, rows[0].setting) {
			n++
		}
		means, rows = append(means, measurement{rows[0].setting, meanOutcomes(rows[:n])}), rows[n:]
	}
	return means
}

func meanOutcomes(replicates []measurement) []float64 {
	replicates = slices.DeleteFunc(slices.Clone(replicates), func(row measurement) bool { return row.outcomes == nil })
	if len(replicates) == 0 {
		return nil
	}
	// Summing differences from the first keeps equal replicates exact.
	return mapped(replicates[0].outcomes, func(k int, first float64) float64 {
		above := 0.0
		for _, row := range replicates {
			above += row.outcomes[k] - first
		}
		return first + above/float64(len(replicates))
	})
}

func newTable(s *space.Space, objectives []Objective, rows []measurement) (Table, error) {
	settings := make([]space.Setting, len(rows))
	for i, row := range rows {
		settings[i] = row.setting
	}
	s, err := s.Among(settings)
	if err != nil {
		return Table{}, err
	}
	if !slices.ContainsFunc(rows, func(row measurement) bool { return row.outcomes != nil }) {
		return Table{}, errors.New("no row has a value for every objective")
	}
	p := Problem{Space: s, Objectives: slices.Clone(objectives), Evaluator: lookUp(rows)}
	if len(objectives) == 1 {
		p.Optimum = bestOf(rows, objectives[0])
	} else {
		p.Optimum = &Optimum{Value: boundFront(rows, p.Objectives)}
	}
	return Table{Problem: p, Digest: digest(s, rows)}, nil
}

// lookUp returns the evaluator of sorted measurements.
func lookUp(rows []measurement) Evaluator {
	return func(_ context.Context, setting space.Setting, _ core.Seed) (Result, error) {
		i, found := slices.BinarySearchFunc(rows, setting, func(row measurement, x space.Setting) int {
			return slices.Compare(row.setting, x)
		})
		switch {
		case !found:
			return Result{}, fmt.Errorf("the table has no row with the setting %v", setting)
		case rows[i].outcomes == nil:
			return Result{Failure: "the table has no result for this row"}, nil
		default:
			return Exact(rows[i].outcomes...), nil
		}
	}
}

func bestOf(rows []measurement, objective Objective) (best *Optimum) {
	for _, row := range rows {
		switch {
		case row.outcomes == nil:
		case best != nil && row.outcomes[0] == best.Value:
			best.At = append(best.At, row.setting)
		case best == nil || (row.outcomes[0] > best.Value) == objective.Maximize:
			best = &Optimum{Value: row.outcomes[0], At: []space.Setting{row.setting}}
		}
	}
	return best
}

// boundFront gives each objective that lacks one a reference beyond the
// Pareto front of the rows, and returns the hypervolume of that front.
func boundFront(rows []measurement, objectives []Objective) float64 {
	flip := func(k int, v float64) float64 {
		if objectives[k].Maximize {
			return 0 - v
		}
		return v
	}
	var losses [][]float64
	for _, row := range rows {
		if row.outcomes != nil {
			losses = append(losses, mapped(row.outcomes, flip))
		}
	}
	reference := pareto.Reference(losses)
	for k, objective := range objectives {
		objectives[k].Reference = cmp.Or(objective.Reference, new(flip(k, reference[k])))
		reference[k] = flip(k, *objectives[k].Reference)
	}
	return pareto.Hypervolume(losses, reference)
}

func digest(s *space.Space, rows []measurement) string {
	hash := sha256.New()
	for _, p := range s.Parameters() {
		fmt.Fprintf(hash, "%q %s %q\n", p.Name, p.Type, p.Values)
	}
	for _, row := range rows {
		fmt.Fprintf(hash, "%v %v\n", []float64(row.setting), row.outcomes)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
