package output

import (
	"bufio"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// writeTable aligns text on the left and numbers on the right.
func (r Records) writeTable(w io.Writer) error {
	lines := make([]strings.Builder, 1+len(r.Rows))
	for j := range r.Columns {
		for i, cell := range r.padded(j) {
			lines[i].WriteString(cell + "  ")
		}
	}
	buffer := bufio.NewWriter(w)
	for i := range lines {
		_, _ = buffer.WriteString(strings.TrimRight(lines[i].String(), " ") + "\n") // Flush reports any error
	}
	return buffer.Flush()
}

// padded returns the name and the cells of column j, all of one width.
func (r Records) padded(j int) []string {
	cells, isText := []string{Harmless(r.Columns[j].Name)}, false
	for _, row := range r.Rows {
		cells = append(cells, Harmless(Text(row[j], r.Columns[j].Digits)))
		_, isString := row[j].(string)
		isText = isText || isString
	}
	widths := make([]int, len(cells))
	for i, cell := range cells {
		widths[i] = displayWidth(cell)
	}
	widest := slices.Max(widths)
	for i, cell := range cells {
		if padding := strings.Repeat(" ", widest-widths[i]); isText {
			cells[i] = cell + padding
		} else {
			cells[i] = padding + cell
		}
	}
	return cells
}

// Harmless returns text that stays on one line and cannot command a terminal:
// itself, or else a Go string literal.
func Harmless(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return text
	}
	return strconv.QuoteToGraphic(text)
}

// displayWidth returns the number of a terminal's cells that text fills.
func displayWidth(text string) (cells int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.Is(unicode.Mn, r):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			cells += 2
		default:
			cells++
		}
	}
	return cells
}
