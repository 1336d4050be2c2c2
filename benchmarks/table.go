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
	"github.com/bolab-project/bolab/internal/spelling"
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

// Columns says what a table's columns are to a problem.
type Columns struct {
	// Inputs is empty for every column that has no other role, in alphabetical order.
	Inputs     []string
	Objectives []Objective
	// Log names the inputs that are on a log scale.
	Log []string
	// Fidelity, if not empty, names the effort at which a row was measured, and Cost what that cost from scratch.
	Fidelity, Cost string
}

// ReadTable is [Columns.Read] for a table that has only inputs and objectives.
func ReadTable(path string, inputs []string, objectives []Objective) (Table, error) {
	return Columns{Inputs: inputs, Objectives: objectives}.Read(path)
}

// Read reads a CSV file as a problem.
//
// A column of numbers becomes a float over its range, or an ordinal if it has
// few values, and any other column a choice. Rows with equal inputs are averaged
// into one candidate, leaving out those that lack an objective's value. A
// candidate with no row left fails when it is evaluated. Each of several
// objectives that has no reference gets one from the table's Pareto front.
// A fidelity between two of the table's gives the result at the lower one.
func (c Columns) Read(path string) (Table, error) {
	file, err := c.open(path)
	if err != nil {
		return Table{}, err
	}
	s, settings, err := c.readInputs(file)
	if err != nil {
		return Table{}, err
	}
	rows, err := c.readOutcomes(file, settings)
	if err != nil {
		return Table{}, err
	}
	table, err := c.newTable(s, averageReplicates(rows))
	if err != nil {
		return Table{}, fmt.Errorf("%s: %w", path, err)
	}
	return table, nil
}

// outputs returns the names of a measurement's outcomes: the objectives, and then any cost.
func (c Columns) outputs() []string {
	names := make([]string, len(c.Objectives))
	for k, objective := range c.Objectives {
		names[k] = objective.Name
	}
	return appendGiven(names, c.Cost)
}

func appendGiven(names []string, name string) []string {
	if name == "" {
		return names
	}
	return append(slices.Clip(names), name)
}

// open reads the file, and settles c's inputs, of which the fidelity is not one.
func (c *Columns) open(path string) (*sheet.Table, error) {
	switch n := len(c.Objectives); {
	case n == 0:
		return nil, errors.New("a table needs an objective")
	case n > MaxObjectives:
		return nil, fmt.Errorf("%d objectives are more than the limit of %d", n, MaxObjectives)
	}
	all := len(c.Inputs) == 0
	c.Inputs = slices.DeleteFunc(slices.Clone(c.Inputs), func(name string) bool { return name == c.Fidelity && name != "" })
	others := appendGiven(c.outputs(), c.Fidelity)
	names := slices.Concat(c.Inputs, others)
	for i, name := range names {
		// A time may be both an objective and the cost.
		if slices.Contains(names[:i], name) && (name != c.Cost || name == c.Fidelity || slices.Contains(c.Inputs, name)) {
			return nil, fmt.Errorf("the column %q is named twice among the inputs, the objectives, the fidelity and the cost", name)
		}
	}
	file, err := sheet.Read(path, sheet.Columns{Required: slices.Compact(slices.Sorted(slices.Values(names))), All: all})
	if err != nil {
		return nil, err
	}
	if all {
		c.Inputs = slices.DeleteFunc(slices.Sorted(slices.Values(file.Names())), func(name string) bool { return slices.Contains(others, name) })
	}
	for _, name := range c.Log {
		if !slices.Contains(c.Inputs, name) && name != c.Fidelity {
			return nil, fmt.Errorf("%q is to be on a log scale, but is no input%s", name, spelling.Hint(name, c.Inputs))
		}
	}
	switch {
	case len(c.Inputs) == 0:
		return nil, fmt.Errorf("%s has no column besides the objectives", path)
	case file.Len() == 0:
		return nil, fmt.Errorf("%s has no rows below its header", path)
	}
	return file, nil
}

// readOutcomes pairs each row's setting with its outcomes, which are nil if an objective's is missing.
func (c Columns) readOutcomes(file *sheet.Table, settings []space.Setting) ([]measurement, error) {
	rows := make([]measurement, len(settings))
	for _, name := range c.outputs() {
		values, err := file.Numbers(name)
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			rows[i] = measurement{settings[i], append(rows[i].outcomes, v)}
		}
	}
	for i, row := range rows {
		if n := len(c.Objectives); slices.ContainsFunc(row.outcomes[:n], math.IsNaN) {
			rows[i].outcomes = nil
		} else if c.Cost != "" && !(row.outcomes[n] > 0) {
			return nil, file.Errorf(i, c.Cost, "a result needs a cost above 0")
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

func (c Columns) newTable(s *space.Space, rows []measurement) (Table, error) {
	p := Problem{Space: s, Objectives: slices.Clone(c.Objectives), Fidelity: c.Fidelity, Costs: c.Cost != ""}
	var candidates []space.Setting
	var full []measurement // the results that count, without their costs
	for _, row := range rows {
		candidate := p.AtHighestFidelity(row.setting)
		if candidates = append(candidates, candidate); row.outcomes != nil && slices.Equal(candidate, row.setting) {
			full = append(full, measurement{row.setting, row.outcomes[:len(c.Objectives)]})
		}
	}
	var err error
	switch p.Space, err = s.Among(candidates); {
	case err != nil:
		return Table{}, err
	case full == nil && c.Fidelity != "":
		return Table{}, errors.New("no row at the highest fidelity has a value for every objective")
	case full == nil:
		return Table{}, errors.New("no row has a value for every objective")
	case len(c.Objectives) == 1:
		p.Optimum = bestOf(full, c.Objectives[0])
	default:
		p.Optimum = &Optimum{Value: boundFront(full, p.Objectives)}
	}
	p.Evaluator = c.lookUp(rows)
	return Table{Problem: p, Digest: c.digest(s, rows)}, nil
}

// lookUp returns the evaluator of sorted measurements.
func (c Columns) lookUp(rows []measurement) Evaluator {
	var levels []float64
	if c.Fidelity != "" {
		for _, row := range rows {
			levels = append(levels, row.setting[len(c.Inputs)])
		}
		slices.Sort(levels)
		levels = slices.Compact(levels)
	}
	return func(_ context.Context, setting space.Setting, _ core.Seed) (Result, error) {
		if levels != nil {
			const rounding = 1 + 1e-9 // of a rung such as 0.9/3
			above, _ := slices.BinarySearch(levels, setting[len(c.Inputs)]*rounding)
			setting = append(slices.Clone(setting[:len(c.Inputs)]), levels[max(above-1, 0)])
		}
		i, found := slices.BinarySearchFunc(rows, setting, func(row measurement, x space.Setting) int {
			return slices.Compare(row.setting, x)
		})
		switch {
		case !found && levels == nil:
			return Result{}, fmt.Errorf("the table has no row with the setting %v", setting)
		case !found || rows[i].outcomes == nil:
			return Result{Failure: "the table has no result for this row"}, nil
		}
		result := Exact(rows[i].outcomes[:len(c.Objectives)]...)
		if c.Cost != "" {
			result.Cost = rows[i].outcomes[len(c.Objectives)]
		}
		return result, nil
	}
}

func bestOf(rows []measurement, objective Objective) (best *Optimum) {
	for _, row := range rows {
		switch {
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
		losses = append(losses, mapped(row.outcomes, flip))
	}
	reference := pareto.Reference(losses)
	for k, objective := range objectives {
		objectives[k].Reference = cmp.Or(objective.Reference, new(flip(k, reference[k])))
		reference[k] = flip(k, *objectives[k].Reference)
	}
	return pareto.Hypervolume(losses, reference)
}

func (c Columns) digest(s *space.Space, rows []measurement) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q\n", c.Fidelity)
	for _, p := range s.Parameters() {
		fmt.Fprintf(hash, "%q %s %q %v\n", p.Name, p.Type, p.Values, p.Log)
	}
	for _, row := range rows {
		fmt.Fprintf(hash, "%v %v\n", []float64(row.setting), row.outcomes)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
