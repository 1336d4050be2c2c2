package spec

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/sheet"
)

// MaxMistakes is the most mistakes in a sheet that are reported at once.
const MaxMistakes = 10

// Columns returns the parameters' columns. A sheet can do without those that may have no value.
func (s *Study) Columns() sheet.Columns { return s.columns(s.Assumed) }

func (s *Study) columns(assumed space.Setting) sheet.Columns {
	var columns sheet.Columns
	for j, column := range s.Space.Columns() {
		if column.Conditional || !math.IsNaN(assumed[j]) {
			columns.Optional = append(columns.Optional, column.Name)
		} else {
			columns.Required = append(columns.Required, column.Name)
		}
	}
	return columns
}

// ReadSettings reads a CSV file that has a whole setting in each row, and at
// least one row. A fidelity that it leaves out is the highest.
// The remarks point out unused columns, and the first value that is out of range.
func (s *Study) ReadSettings(path string) (settings []space.Setting, remarks []string, err error) {
	assumed := slices.Clone(s.Assumed)
	if s.Fidelity != nil {
		assumed[len(assumed)-1] = s.Fidelity.High
	}
	table, err := sheet.Read(path, s.columns(assumed))
	if err != nil {
		return nil, nil, err
	}
	if table.Len() == 0 {
		return nil, nil, table.Errorf(-1, "", "the file has no rows below its header")
	}
	if settings, err = s.Cells(table); err != nil {
		return nil, nil, err
	}
	for row := range settings {
		if settings[row], err = s.Complete(settings[row], assumed); err != nil {
			return nil, nil, table.Errorf(row, "", "%w", err)
		}
	}
	remarks = LeftOut(table)
	if row := slices.IndexFunc(settings, func(setting space.Setting) bool { return s.Stray(setting) != "" }); row >= 0 {
		remarks = append(remarks, fmt.Sprintf("line %d: %s", table.Line(row), s.Stray(settings[row])))
	}
	return settings, remarks, nil
}

// LeftOut returns a remark on the columns of a table that were not read, if it has any.
func LeftOut(table *sheet.Table) []string {
	if ignored := table.Ignored(); len(ignored) > 0 {
		return []string{fmt.Sprintf("these columns were left out: %.300q", ignored)}
	}
	return nil
}

// Complete is like [space.Space.Complete], but first fills a setting's gaps from another.
func (s *Study) Complete(setting, from space.Setting) (space.Setting, error) {
	filled := make(space.Setting, len(setting))
	for j, v := range setting {
		if filled[j] = v; math.IsNaN(v) {
			filled[j] = from[j]
		}
	}
	return s.Space.Complete(filled)
}

// Cells returns the parameters' values in each row of a table, with NaN where it gives none.
func (s *Study) Cells(table *sheet.Table) ([]space.Setting, error) {
	settings := make([]space.Setting, table.Len())
	for row := range settings {
		settings[row] = make(space.Setting, s.Space.Dim())
	}
	var errs []error
	for j, name := range s.Space.Names() {
		read := table.Numbers
		if s.Space.IsText(j) {
			read = func(string) ([]float64, error) { return s.words(table, j) }
		}
		values, err := read(name)
		if err != nil {
			if errs = append(errs, err); len(errs) == MaxMistakes {
				break
			}
		}
		for row, v := range values {
			settings[row][j] = v
		}
	}
	return settings, errors.Join(errs...)
}

// words reads the column of a parameter whose values are text.
func (s *Study) words(table *sheet.Table, j int) ([]float64, error) {
	p := s.Space.Parameters()[j]
	values, known := make([]float64, table.Len()), map[string]float64{}
	var errs []error
	for row, cell := range table.Text(p.Name) {
		if _, ok := known[cell]; !ok {
			v, err := s.word(j, cell)
			if known[cell] = v; err != nil {
				if errs = append(errs, table.Errorf(row, p.Name, "%w", err)); len(errs) == MaxMistakes {
					break
				}
			}
		}
		values[row] = known[cell]
	}
	return values, errors.Join(errs...)
}

func (s *Study) word(j int, cell string) (float64, error) {
	v, err := s.Space.Parse(j, cell)
	if err == nil {
		return v, nil
	}
	if level := sheet.Match(cell, s.Space.Parameters()[j].Values); level >= 0 {
		return float64(level), nil
	}
	if sheet.Missing(cell) {
		return math.NaN(), nil
	}
	return 0, err
}
