package sheet

import (
	"errors"
	"math"
	"strings"
)

// Errors that [Table.Numbers] wraps, for a column that would be one of numbers but for them.
var (
	ErrPercent = errors.New("could mean a percentage or a fraction")
	ErrUnits   = errors.New("looks like a row of units")
)

// Numbers returns a column's values. They are finite, or NaN where a cell is
// Missing or the file lacks the column. Any other cell is an error.
//
// A value like 1,234 or 1.234 is read as the rest of its column shows, or else
// the rest of the file, and is an error where they leave doubt. 12% is 12 if the
// header has a percent sign or [Columns.Percent] is set, and otherwise an error.
func (t *Table) Numbers(column string) ([]float64, error) {
	values := make([]float64, t.Len())
	for row := range values {
		values[row] = math.NaN()
	}
	c := t.index(column)
	if c < 0 {
		return values, nil
	}
	var seen marks
	var doubtful []int
	var errs []error
	for row := 0; row < len(values) && len(errs) < maxMistakes; row++ {
		cell := t.numberText(row, c)
		switch r := seen.read(cell); {
		case r.point == r.comma, math.IsNaN(r.comma) && r.valid():
			values[row] = r.point
		case math.IsNaN(r.point) && r.valid():
			values[row] = r.comma
		case r.valid():
			doubtful = append(doubtful, row)
		case !Missing(cell):
			// A column of percentages is one mistake.
			if err := t.notNumber(row, c); !errors.Is(err, ErrPercent) || !errors.Is(errors.Join(errs...), ErrPercent) {
				errs = append(errs, err)
			}
		}
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	for _, row := range doubtful {
		x, err := t.settle(row, c, seen)
		if err != nil {
			return nil, err
		}
		values[row] = x
	}
	return values, nil
}

// numberText returns a cell without a percent sign that its header accounts for.
func (t *Table) numberText(row, c int) string {
	cell := t.cell(row, c)
	if number, ok := strings.CutSuffix(cell, "%"); ok && number != "" && (t.percent || strings.Contains(t.header[c], "%")) {
		return strings.TrimSpace(number)
	}
	return cell
}

func (t *Table) notNumber(row, c int) error {
	cell := t.cell(row, c)
	if number, ok := strings.CutSuffix(cell, "%"); ok && isNumber(strings.TrimSpace(number)) {
		return t.Errorf(row, t.names[c], "%.60q %w; write this column's numbers without the %% sign", cell, ErrPercent)
	}
	if row == 0 && t.hasUnits(c) {
		return t.Errorf(row, t.names[c], "%.60q is not a number, and this %w; delete the row, so that the data start right below the names", unguard(cell), ErrUnits)
	}
	return t.Errorf(row, t.names[c], "%.60q is not a finite number; correct it, or leave the cell empty if there is no value", unguard(cell))
}

// hasUnits reports whether the first row has no number at all, while a column has nothing else below it.
func (t *Table) hasUnits(c int) bool {
	for other := range t.header {
		if isNumber(t.cell(0, other)) {
			return false
		}
	}
	numbers := 0
	for row := 1; row < t.Len(); row++ {
		if cell := strings.TrimRight(t.cell(row, c), "% "); isNumber(cell) {
			numbers++
		} else if !Missing(cell) {
			return false
		}
	}
	return numbers > 0 && !strings.HasPrefix(strings.ToLower(t.cell(0, c)), "fail")
}

// marks is what the numbers that have only one reading show about the others.
type marks struct {
	point, comma bool // as the decimal mark
	pointGroups  bool // as in 1.234,5
}

// read reads a cell and notes what it shows.
func (m *marks) read(cell string) reading {
	r := readNumber(cell)
	switch {
	case !r.valid():
	case math.IsNaN(r.comma):
		m.point = true
	case math.IsNaN(r.point):
		m.comma = true
		m.pointGroups = m.pointGroups || strings.Contains(cell, ".")
	}
	return r
}

// findMarks gathers the marks of every column that holds only numbers.
func (t *Table) findMarks() marks {
	var file marks
	for c := range t.header {
		with, numeric := file, true
		for row := 0; row < t.Len() && numeric; row++ {
			cell := t.numberText(row, c)
			numeric = with.read(cell).valid() || Missing(cell)
		}
		if numeric {
			file = with
		}
	}
	return file
}

// settle reads a cell like 1,234 or 1.234, given the marks of its column.
func (t *Table) settle(row, c int, m marks) (float64, error) {
	cell := t.numberText(row, c)
	r, hasPoint := readNumber(cell), strings.Contains(cell, ".")
	// Spreadsheets separate by semicolons where the comma is the decimal mark.
	semicolons := t.separator == ';'
	if !m.point && !m.comma {
		m = t.fileMarks()
		m.pointGroups = false // a column's own format
		if hasPoint && !m.comma && !semicolons {
			m.point = true
		}
		if !hasPoint && semicolons && !m.comma {
			m.point = false
		}
	}
	switch {
	case m.point && !m.comma:
		return r.point, nil
	case m.comma && !m.point && (!hasPoint || m.pointGroups):
		return r.comma, nil
	}
	small, large := min(math.Abs(r.point), math.Abs(r.comma)), max(math.Abs(r.point), math.Abs(r.comma))
	return 0, t.Errorf(row, t.names[c], "%q could mean %s or %s; save the column without thousands separators, or with a fourth decimal as in %s0",
		cell, FormatNumber(math.Copysign(small, r.point)), FormatNumber(math.Copysign(large, r.point)), cell)
}
