package table

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
)

// These are about the rows and the characters of small type that a page has room for.
const pageRows, pageCharacters = 40, 100

// LaTeX returns a table environment or, if that would not fit a page, a
// longtable. It needs the packages array, booktabs and longtable.
func (t *Table) LaTeX(caption, label string) []byte {
	var b bytes.Buffer
	titles := make([]string, len(t.Columns))
	for j, column := range t.Columns {
		titles[j] = escapeLaTeX(column.Title)
	}
	head := "\\toprule\n" + strings.Join(titles, " & ") + " \\\\\n\\midrule\n"
	caption = fmt.Sprintf("\\caption{%s}\\label{tab:%s}", breakableLaTeX(caption, pageCharacters/2), label)
	const size = "\\footnotesize\\setlength{\\tabcolsep}{4pt}\n"
	rooms := t.rooms()
	layout := t.specification(rooms)
	end := "\\end{tabular}\n\\end{table}\n"
	if t.lines(rooms) <= pageRows {
		fmt.Fprintf(&b, "%% Needs \\usepackage{array,booktabs}\n\\begin{table}\n\\centering\n%s\n\\smallskip%s\\begin{tabular}{%s}\n%s", caption, size, layout, head)
	} else {
		fmt.Fprintf(&b, "%% Needs \\usepackage{array,booktabs,longtable}\n\\begingroup%s\\begin{longtable}{%s}\n%s\\\\\n%s\\endfirsthead\n%[4]s\\endhead\n", size, layout, caption, head)
		end = "\\end{longtable}\n\\endgroup\n"
	}
	cells := make([]string, len(t.Columns))
	for i := range t.Rows {
		if t.StartsGroup(i) {
			b.WriteString("\\addlinespace\n")
		}
		for j := range cells {
			if cells[j] = escapeLaTeX(t.Shown(i, j)); rooms[j] > 0 {
				cells[j] = breakableLaTeX(t.Shown(i, j), rooms[j])
			}
		}
		b.WriteString(strings.Join(cells, " & ") + " \\\\\n")
	}
	b.WriteString("\\bottomrule\n" + end)
	return b.Bytes()
}

// rooms returns the characters at which each column wraps, or 0 if it does not.
// The widest columns of text do, as far as the table needs to fit a page.
func (t *Table) rooms() []int {
	const between, narrowest = 2, 12
	widths := make([]int, len(t.Columns))
	for j, column := range t.Columns {
		widths[j] = utf8.RuneCountInString(column.Title)
		for _, row := range t.Rows {
			widths[j] = max(widths[j], utf8.RuneCountInString(row[j].Shown))
		}
	}
	for limit := pageCharacters; ; limit-- {
		rooms, total := make([]int, len(widths)), 0
		for j, width := range widths {
			if t.Columns[j].Text && width > limit {
				rooms[j], width = limit, limit
			}
			total += width + between
		}
		if total <= pageCharacters || limit == narrowest {
			return rooms
		}
	}
}

func (t *Table) specification(rooms []int) (columns string) {
	for j, column := range t.Columns {
		switch {
		case rooms[j] > 0:
			columns += fmt.Sprintf(`>{\raggedright\arraybackslash}p{%.1fem}`, 0.5*float64(rooms[j]))
		case column.Text:
			columns += "l"
		default:
			columns += "r"
		}
	}
	return columns
}

// lines returns about how many the rows take.
func (t *Table) lines(rooms []int) (total int) {
	for i := range t.Rows {
		most := 1
		for j, room := range rooms {
			if room > 0 {
				most = max(most, 1+utf8.RuneCountInString(t.Shown(i, j))/room)
			}
		}
		total += most
	}
	return total
}
