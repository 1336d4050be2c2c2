package table

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// These are about the rows and the characters of small type that a page has room for.
const pageRows, pageCharacters = 40, 92

// LaTeX returns a table environment or, if that would not fit a page, a
// longtable. It needs the packages booktabs and longtable.
func (t *Table) LaTeX(caption, label string) []byte {
	var b bytes.Buffer
	titles := make([]string, len(t.Columns))
	for j, column := range t.Columns {
		titles[j] = escapeLaTeX(column.Title)
	}
	head := "\\toprule\n" + strings.Join(titles, " & ") + " \\\\\n\\midrule\n"
	caption = fmt.Sprintf("\\caption{%s}\\label{tab:%s}", escapeLaTeX(caption), label)
	const size = "\\footnotesize\\setlength{\\tabcolsep}{4pt}\n"
	layout, lines := t.layout()
	end := "\\end{tabular}\n\\end{table}\n"
	if lines <= pageRows {
		fmt.Fprintf(&b, "%% Needs \\usepackage{booktabs}\n\\begin{table}\n\\centering\n%s\n%s\\begin{tabular}{%s}\n%s", caption, size, layout, head)
	} else {
		fmt.Fprintf(&b, "%% Needs \\usepackage{booktabs,longtable}\n\\begingroup%s\\begin{longtable}{%s}\n%s\\\\\n%s\\endfirsthead\n%[4]s\\endhead\n", size, layout, caption, head)
		end = "\\end{longtable}\n\\endgroup\n"
	}
	cells := make([]string, len(t.Columns))
	for i := range t.Rows {
		if t.StartsGroup(i) {
			b.WriteString("\\addlinespace\n")
		}
		for j := range cells {
			cells[j] = escapeLaTeX(t.Shown(i, j))
		}
		b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	b.WriteString("\\bottomrule\n" + end)
	return b.Bytes()
}

// layout returns the columns' specification, and about how many lines the rows
// take. If they are too wide for a page, the widest columns of text wrap.
func (t *Table) layout() (specification string, lines int) {
	const between, narrowest = 2, 12 // characters
	widths, longest := make([]int, len(t.Columns)), make([]int, len(t.Rows))
	for j, column := range t.Columns {
		widths[j] = utf8.RuneCountInString(column.Title)
		for i, row := range t.Rows {
			if widths[j] = max(widths[j], utf8.RuneCountInString(row[j].Shown)); column.Text {
				longest[i] = max(longest[i], utf8.RuneCountInString(row[j].Shown))
			}
		}
	}
	total := func(limit int) (characters int) {
		for j, width := range widths {
			if t.Columns[j].Text {
				width = min(width, limit)
			}
			characters += width + between
		}
		return characters
	}
	limit := min(slices.Max(widths), pageCharacters)
	for limit > narrowest && total(limit) > pageCharacters {
		limit--
	}
	for j, column := range t.Columns {
		switch {
		case !column.Text:
			specification += "r"
		case widths[j] <= limit:
			specification += "l"
		default:
			specification += fmt.Sprintf("p{%.1fem}", 0.5*float64(limit))
		}
	}
	for _, characters := range longest {
		lines += max(1, (characters+limit-1)/limit)
	}
	return specification, lines
}
