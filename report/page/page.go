package page

import (
	"bufio"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"slices"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/table"
)

var (
	//go:embed page.html
	source string
	//go:embed page.css
	style string
)

// Page is a document. All its strings are plain text, unless their type says otherwise.
type Page struct {
	Title, Subtitle string
	// Warnings are what a reader must know before anything else.
	Warnings []string
	Sections []*Section
	// Alone marks a page that comes without its files, and so leaves nothing to them.
	Alone bool
	// Head ends the head, and Banner starts the body.
	Head, Banner template.HTML
	// Script runs once the page is there. No other script may.
	Script template.JS
}

// Section is a part of a page. One with no items is not shown.
type Section struct {
	Title string
	Items []Item
}

// Item is a paragraph, a figure or a table.
type Item struct {
	// Text is the paragraph, or the caption.
	Text   string
	Figure *figure.Figure
	Table  *table.Table
	// Name is that of the files of a figure or a table, less their folder and extension.
	Name string
	// Optional marks a figure that a page which has grown too large leaves to its files.
	Optional bool
}

// Section adds one to the page.
func (p *Page) Section(title string) *Section {
	p.Sections = append(p.Sections, &Section{Title: title})
	return p.Sections[len(p.Sections)-1]
}

// Paragraph adds one to the section.
func (s *Section) Paragraph(text string) { s.Items = append(s.Items, Item{Text: text}) }

// Figure adds one to the section. Narrow figures that follow each other stand side by side.
func (s *Section) Figure(name string, f *figure.Figure, caption string) {
	s.Items = append(s.Items, Item{Name: name, Figure: f, Text: caption})
}

// Table adds one to the section.
func (s *Section) Table(name string, t *table.Table, caption string) {
	s.Items = append(s.Items, Item{Name: name, Table: t, Text: caption})
}

// A page stays quick to open, and small enough to mail, by leaving the optional
// figures beyond so many bytes, and a table's rows beyond so many, to their files.
const figureBytes, tableBytes = 3_000_000, 200_000

// A table scrolls beyond so many rows, and its text may wrap beyond so many bytes.
const scrollRows, shortText = 40, 22

// shownItem is an item as the template needs it.
type shownItem struct {
	Item
	Number int
	SVG    template.HTML
	// Percent is the figure's width, as a share of the room that it is given.
	Percent float64
	// Layout is "half" for a narrow figure beside another, "aside" for one beside its caption, and "long" for a table that scrolls.
	Layout string
	// Shown is the number of the table's rows that the page has.
	Shown int
	// Alone is that of the page.
	Alone bool
}

type shownSection struct {
	Title string
	Items []shownItem
	// Omitted names the figures that are left to their files.
	Omitted []string
}

// Write writes the page as HTML.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("").Funcs(template.FuncMap{"long": func(text string) bool { return len(text) > shortText }}).Parse(source)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriter(w)
	digest := sha256.Sum256([]byte(p.Script))
	err = t.Execute(buffer, map[string]any{
		"Page": p, "Style": template.CSS(style), "Sections": p.shown(), "Digest": base64.StdEncoding.EncodeToString(digest[:]),
	})
	return errors.Join(err, buffer.Flush())
}

func (p *Page) shown() (sections []shownSection) {
	var figures, tables, used int
	for _, s := range p.Sections {
		section := shownSection{Title: s.Title}
		for _, item := range s.Items {
			shown := shownItem{Item: item, Alone: p.Alone}
			switch {
			case item.Figure != nil:
				svg := item.Figure.SVG()
				if used += len(svg); item.Optional && used > figureBytes {
					section.Omitted = append(section.Omitted, item.Name)
					continue
				}
				figures++
				shown.Number, shown.SVG = figures, template.HTML(svg)
				section.place(&shown)
			case item.Table != nil:
				tables++
				if shown.Number, shown.Shown = tables, p.rowsThatFit(item.Table); shown.Shown > scrollRows {
					shown.Layout = "long"
				}
			}
			section.Items = append(section.Items, shown)
		}
		sections = append(sections, section)
	}
	return slices.DeleteFunc(sections, func(s shownSection) bool { return len(s.Items)+len(s.Omitted) == 0 })
}

// place lays out a figure that is to follow the section's items.
func (s *shownSection) place(item *shownItem) {
	last := len(s.Items) - 1
	switch item.Percent = 100; {
	case item.Figure.Width > figure.Narrow+1:
		item.Percent = min(100, 100*item.Figure.Width/figure.Wide)
	case last >= 0 && s.Items[last].Layout == "aside":
		s.Items[last].Layout, item.Layout = "half", "half"
	default:
		item.Layout = "aside"
	}
}

func (p *Page) rowsThatFit(t *table.Table) int {
	const markup = len(`<td class="text"></td>`)
	used := 0
	for i, row := range t.Rows {
		for j := range row {
			used += markup + len(t.Shown(i, j))
		}
		if used > tableBytes && !p.Alone {
			return i
		}
	}
	return len(t.Rows)
}
