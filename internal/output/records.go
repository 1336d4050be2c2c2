package output

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/bolab-project/bolab/internal/sheet"
)

// Records are rows with a cell per column. A cell is a string, a bool, an
// integer, a float64, a [json.Number] for a number that must stay as it was
// typed, or else nil or NaN for no value.
type Records struct {
	Columns []Column
	Rows    [][]any
}

// Column describes one cell of each row.
type Column struct {
	Name string
	// Group, if not empty, names an object in which JSON puts the cells of
	// neighbouring columns, leaving out those with no value. Other formats ignore it.
	Group string
	// Digits, if not 0, is the number of significant digits that a table shows
	// of a float. CSV and JSON are always exact.
	Digits int
}

// Columns returns plain columns with the given names.
func Columns(names ...string) []Column {
	columns := make([]Column, len(names))
	for j, name := range names {
		columns[j].Name = name
	}
	return columns
}

// Add appends a row.
func (r *Records) Add(cells ...any) { r.Rows = append(r.Rows, cells) }

// Write prints the records in the given format.
func (r Records) Write(w io.Writer, format Format) error {
	switch format {
	case CSV:
		return r.writeCSV(w)
	case JSON:
		return r.writeJSON(w)
	}
	return r.writeTable(w)
}

func (r Records) writeCSV(w io.Writer) error {
	file := sheet.NewWriter(w)
	cells := make([]string, len(r.Columns))
	for j, column := range r.Columns {
		cells[j] = column.Name
	}
	file.Write(cells...)
	for _, row := range r.Rows {
		for j, cell := range row {
			cells[j] = Text(cell, 0)
		}
		file.Write(cells...)
	}
	return file.Flush()
}

// Text returns a cell as text. A float is rounded to the given number of significant digits, unless that is 0.
func Text(cell any, digits int) string {
	x, isFloat := cell.(float64)
	switch {
	case missing(cell):
		return ""
	case !isFloat:
		return fmt.Sprint(cell)
	}
	if digits > 0 {
		// Rounding up fails only next to the largest float, which then stays exact.
		if rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64); err == nil {
			x = rounded
		}
	}
	return sheet.FormatNumber(x)
}

func missing(cell any) bool {
	x, isFloat := cell.(float64)
	return cell == nil || isFloat && math.IsNaN(x)
}
