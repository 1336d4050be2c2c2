package sheet

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Writer writes comma-separated rows in which no cell can run as a formula, and
// from which Table.Text gives back exactly the text that was written.
type Writer struct {
	csv *csv.Writer
	row []string
}

// NewWriter returns a Writer to w. Call Flush after the last row.
func NewWriter(w io.Writer) *Writer { return &Writer{csv: csv.NewWriter(w)} }

// Write adds a row. Numbers should come from FormatNumber. Flush reports any error.
func (w *Writer) Write(cells ...string) {
	w.row = w.row[:0]
	for _, cell := range cells {
		w.row = append(w.row, guard(cell))
	}
	_ = w.csv.Write(w.row) // the buffer keeps its first error
}

// Flush writes what is buffered and returns the first error of any write.
func (w *Writer) Flush() error {
	w.csv.Flush()
	return w.csv.Error()
}

const formulaStarts = "=+-@＝＋－＠"

// guard puts an apostrophe before text that a spreadsheet would act on, and
// before text that looks guarded already. Text that a cell cannot carry as it is
// follows the apostrophe as a Go string literal.
func guard(text string) string {
	switch {
	case fragile(text):
		return "'" + strings.ReplaceAll(strconv.Quote(text), ";", `\x3b`)
	case active(text), unguard(text) != text:
		return "'" + text
	}
	return text
}

// unguard undoes guard. It leaves alone an apostrophe that guard would not add.
func unguard(cell string) string {
	if !strings.HasPrefix(cell, "'") {
		return cell
	}
	core := strings.TrimLeft(cell, "'")
	if active(core) {
		return cell[1:]
	}
	text, err := strconv.Unquote(core)
	switch {
	case err != nil || core[0] != '"' || !fragile(text):
		return cell
	case core == cell[1:]:
		return text
	}
	return cell[1:]
}

// active reports whether text would be taken for a formula, or for a number with
// a comma, which would cast doubt on the file's decimal points.
func active(text string) bool {
	if startsFormula(text) {
		return math.IsNaN(parsePlain(text))
	}
	return strings.Contains(text, ",") && isNumber(text)
}

func startsFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return strings.ContainsRune(formulaStarts, first)
}

// fragile reports whether reading would trim, change or refuse text, or whether a
// spreadsheet that splits at semicolons would find a formula inside it.
func fragile(text string) bool {
	if text != strings.TrimSpace(text) || !utf8.ValidString(text) {
		return true
	}
	for i, r := range text {
		if (r == ';' || r == '\n') && startsFormula(strings.TrimLeft(text[i+1:], ` "`)) ||
			r == '\ufeff' || r != '\n' && unicode.IsControl(r) {
			return true
		}
	}
	return false
}
