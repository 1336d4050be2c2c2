package sheet

import (
	"fmt"
	"iter"
	"slices"
)

// Error is a mistake in a file. Several may be combined with errors.Join, so
// test for one with errors.As.
type Error struct {
	File   string
	Line   int    // from 1; 0 for the file as a whole
	Column string // empty for a whole row
	Err    error
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += fmt.Sprint(":", e.Line)
	}
	if e.Column != "" {
		place += ": " + e.Column
	}
	return place + ": " + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// Table is the rows below a file's header. Its columns go by the names that the
// caller asked for, and rows count from 0. It is safe for concurrent use.
type Table struct {
	file      string
	separator rune
	percent   bool     // see [Columns.Percent]
	header    []string // as in the file
	names     []string // for each of header; empty if it is not wanted
	cells     []string // row by row, trimmed, with their guards
	lines     []int    // for each row
	fileMarks func() marks
}

// Len returns the number of rows, which may be 0.
func (t *Table) Len() int { return len(t.lines) }

// Line returns the line of the file on which a row starts.
func (t *Table) Line(row int) int { return t.lines[row] }

// Names returns the wanted columns that the file has, in its order.
func (t *Table) Names() []string {
	return slices.DeleteFunc(slices.Clone(t.names), func(name string) bool { return name == "" })
}

// Ignored returns the file's other named columns. Show them to the user, since
// one may be a misspelt optional column.
func (t *Table) Ignored() []string {
	var ignored []string
	for i, name := range t.header {
		if name != "" && t.names[i] == "" {
			ignored = append(ignored, name)
		}
	}
	return ignored
}

// IgnoredCells yields the name of each of those columns, and its cell in a row.
func (t *Table) IgnoredCells(row int) iter.Seq2[string, string] {
	return func(yield func(name, cell string) bool) {
		for c, name := range t.header {
			if name != "" && t.names[c] == "" && !yield(name, t.cell(row, c)) {
				return
			}
		}
	}
}

// Has reports whether the file has a wanted column.
func (t *Table) Has(column string) bool { return t.index(column) >= 0 }

// Text returns a column's cells, without the guards that a Writer adds. All are
// empty if the file lacks the column.
func (t *Table) Text(column string) []string {
	texts := make([]string, t.Len())
	if c := t.index(column); c >= 0 {
		for row := range texts {
			texts[row] = unguard(t.cell(row, c))
		}
	}
	return texts
}

// Errorf returns an *Error at a cell. A negative row stands for the whole
// column, and an empty column for the whole row.
func (t *Table) Errorf(row int, column, format string, args ...any) error {
	e := &Error{File: t.file, Column: column, Err: fmt.Errorf(format, args...)}
	if row >= 0 {
		e.Line = t.lines[row]
	}
	return e
}

func (t *Table) index(column string) int {
	if column == "" {
		return -1
	}
	return slices.Index(t.names, column)
}

func (t *Table) cell(row, c int) string { return t.cells[row*len(t.header)+c] }
