package sheet

import (
	"errors"
	"io"
	"slices"
	"strings"
)

// readBody reads the rows below the header.
func (t *Table) readBody(h *header, want Columns) error {
	src, columns := h.rows.src, len(t.header)
	most := src.lines - h.line
	if most*columns > MaxCells {
		return src.errorf(0, "the file has more than the limit of %d cells", MaxCells)
	}
	t.cells, t.lines = make([]string, 0, most*columns), make([]int, 0, most)
	padding := make([]string, columns)
	widths := widthCheck{header: h}
	repeats := newRepeatCheck(t.header)
	for {
		cells, line, err := h.rows.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := widths.check(cells, line); err != nil {
			return err
		}
		cells = cells[:min(len(cells), columns)]
		fence := len(cells) == 1 && cells[0] == "```" // ends a table copied from Markdown
		if filled(cells) == 0 || fence || repeats(cells) {
			continue
		}
		if label, ok := t.summaryLabel(cells, want); ok {
			return src.errorf(line, summaryRow, label)
		}
		t.cells = append(append(t.cells, cells...), padding[len(cells):]...)
		t.lines = append(t.lines, line)
	}
}

// widthCheck refuses rows in which an unquoted separator has shifted the cells.
type widthCheck struct {
	header    *header
	narrowest int // of the rows that are at least as wide as the header
	// The widest row that ends in extra separators and may hold a split number.
	suspectWidth, suspectLine int
}

func (w *widthCheck) check(cells []string, line int) error {
	h := w.header
	if len(cells) >= h.width && (w.narrowest == 0 || len(cells) < w.narrowest) {
		w.narrowest = len(cells)
	}
	if len(cells) > h.width {
		if filled(cells[len(h.cells):]) > 0 {
			return w.tooWide(line, len(cells))
		}
		if len(cells) > w.suspectWidth && h.rows.separator == ',' && maySplitNumber(cells) {
			w.suspectWidth, w.suspectLine = len(cells), line
		}
	}
	// Extra separators are harmless when every row has as many.
	if w.suspectWidth > w.narrowest {
		return w.tooWide(w.suspectLine, w.suspectWidth)
	}
	return nil
}

func (w *widthCheck) tooWide(line, width int) error {
	rows := w.header.rows
	return rows.src.errorf(line, "the row has %d cells and the header has %d; name every column, and quote any number or text that holds %q",
		width, w.header.width, rows.separator)
}

// maySplitNumber reports whether two neighbours could be the halves of 1,5.
func maySplitNumber(cells []string) bool {
	for i := 1; i < len(cells); i++ {
		if cells[i] != "" && isNumber(cells[i-1]+","+cells[i]) {
			return true
		}
	}
	return false
}

// newRepeatCheck returns a test for a row that repeats the header. In a table of
// one column such a row may well be data, and is kept.
func newRepeatCheck(header []string) func(cells []string) bool {
	folded := make([]string, len(header))
	for c, name := range header {
		folded[c] = fold(name)
	}
	several := filled(header) > 1
	return func(cells []string) bool {
		return several && slices.EqualFunc(cells, folded, func(cell, name string) bool { return fold(unguard(cell)) == name })
	}
}

const summaryRow = "the row %q looks like a summary of the others; remove it"

// isSummary reports whether a label could mark a row of totals or means, and whether it says total.
func isSummary(label string) (summary, total bool) {
	word := strings.ToLower(strings.TrimSuffix(label, ":"))
	total = word == "total" || word == "totals" || word == "grand total"
	return total || word == "sum" || word == "mean" || word == "average", total
}

// Words is like [Table.Text], for a caller that accepts any word and so would
// take a last row of totals or means for a result.
func (t *Table) Words(column string) ([]string, error) {
	words := t.Text(column)
	if last := len(words) - 1; last > 0 && slices.Index(words, words[last]) == last {
		if summary, _ := isSummary(words[last]); summary {
			return nil, t.Errorf(last, "", summaryRow+", or move it up if it is a result", words[last])
		}
	}
	return words, nil
}

// summaryLabel finds the word that marks a row of totals or means, which would
// pass for a result when the label is in a column that the caller does not check.
func (t *Table) summaryLabel(cells []string, want Columns) (string, bool) {
	c := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	summary, total := isSummary(cells[c])
	if t.Len() == 0 || !summary {
		return "", false
	}
	if slices.Contains(want.Required, t.names[c]) || slices.Contains(want.Optional, t.names[c]) {
		return "", false
	}
	// Among other words, "mean" may be a setting.
	above := t.cell(t.Len()-1, c)
	return cells[c], total || above == "" || isNumber(above)
}
