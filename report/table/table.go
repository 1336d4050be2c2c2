package table

import (
	"bytes"
	"slices"

	"github.com/bolab-project/bolab/internal/output"
)

// Table is rows of cells, with a cell for each column.
type Table struct {
	Columns []Column
	Rows    [][]Cell
}

// Column describes one cell of each row.
type Column struct {
	Title string
	// Names holds the CSV header of each of a cell's values.
	Names []string
	// Text aligns the column on the left, and lets its cells wrap.
	Text bool
	// Groups leaves out a cell if its row so far repeats the one above, except in CSV.
	Groups bool
}

// Words returns a column of text.
func Words(title, name string) Column { return Column{Title: title, Names: []string{name}, Text: true} }

// Heading returns a column of text that divides the rows into groups.
func Heading(title, name string) Column {
	return Column{Title: title, Names: []string{name}, Text: true, Groups: true}
}

// Numbers returns a column of numbers.
func Numbers(title string, names ...string) Column { return Column{Title: title, Names: names} }

// Intervals returns a column of the cells that [Interval] makes, for the column of the given name.
func Intervals(name string) Column { return Numbers("95% interval", name+"_low", name+"_high") }

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.Rows = append(t.Rows, cells) }

// Tidy removes the columns in which no cell has anything to show.
func (t *Table) Tidy() *Table {
	tidy := &Table{Rows: make([][]Cell, len(t.Rows))}
	for j, column := range t.Columns {
		used := false
		for _, row := range t.Rows {
			used = used || row[j].Shown != none && row[j].Shown != ""
		}
		if used {
			tidy.Columns = append(tidy.Columns, column)
			for i, row := range t.Rows {
				tidy.Rows[i] = append(tidy.Rows[i], row[j])
			}
		}
	}
	return tidy
}

// StartsGroup reports whether row i differs from the one above in a first column that groups.
func (t *Table) StartsGroup(i int) bool {
	return i > 0 && t.Columns[0].Groups && t.Rows[i][0].Shown != t.Rows[i-1][0].Shown
}

// Shown returns the text of the cell in row i and column j.
func (t *Table) Shown(i, j int) string {
	same := func(a, b Cell) bool { return a.Shown == b.Shown }
	if i > 0 && t.Columns[j].Groups && slices.EqualFunc(t.Rows[i][:j+1], t.Rows[i-1][:j+1], same) {
		return ""
	}
	return t.Rows[i][j].Shown
}

// CSV returns the table with a column for each exact value.
func (t *Table) CSV() []byte {
	var records output.Records
	for _, column := range t.Columns {
		records.Columns = append(records.Columns, output.Columns(column.Names...)...)
	}
	for _, row := range t.Rows {
		var values []any
		for _, cell := range row {
			values = append(values, cell.Values...)
		}
		records.Add(values...)
	}
	var file bytes.Buffer
	_ = records.Write(&file, output.CSV) // writing to a buffer cannot fail
	return file.Bytes()
}
