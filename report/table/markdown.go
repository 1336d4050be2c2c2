package table

import (
	"bytes"
	"strings"
	"unicode"
)

// Markdown returns the table in GitHub's dialect, followed by its caption.
func (t *Table) Markdown(caption string) []byte {
	var b bytes.Buffer
	writeRow := func(cell func(j int) string) {
		for j := range t.Columns {
			b.WriteString("| " + cell(j) + " ")
		}
		b.WriteString("|\n")
	}
	writeRow(func(j int) string { return escapeMarkdown(t.Columns[j].Title) })
	writeRow(func(j int) string {
		if t.Columns[j].Text {
			return "---"
		}
		return "--:"
	})
	for i := range t.Rows {
		writeRow(func(j int) string { return escapeMarkdown(t.Shown(i, j)) })
	}
	b.WriteString("\n" + escapeMarkdown(caption) + "\n")
	return b.Bytes()
}

// escapeMarkdown returns text for one line. Brackets are left alone, since
// without a parenthesis right after them they make no link.
func escapeMarkdown(text string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range oneLine(text) {
		if strings.ContainsRune("\\`*_<>|&~$@", r) || r == '(' && previous == ']' || r == '/' && previous == ':' {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		previous = r
	}
	return b.String()
}

// oneLine puts spaces in place of line ends and other controls.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
}
