package page

import "path"

// The folders for the files of figures and tables.
const (
	FiguresFolder = "figures"
	TablesFolder  = "tables"
)

// File is a figure or a table in one format.
type File struct {
	// Path is relative to the page, and has slashes.
	Path string
	// Content makes the file. Those of different files may be called at the same time.
	Content func() []byte
}

// Files returns each figure as SVG and PDF, and each table as CSV, Markdown and LaTeX.
func (p *Page) Files() (files []File) {
	for _, s := range p.Sections {
		for _, item := range s.Items {
			if f, stem := item.Figure, path.Join(FiguresFolder, item.Name); f != nil {
				files = append(files, File{stem + ".svg", f.SVG}, File{stem + ".pdf", f.PDF})
			}
			if t, stem := item.Table, path.Join(TablesFolder, item.Name); t != nil {
				files = append(files, File{stem + ".csv", t.CSV},
					File{stem + ".md", func() []byte { return t.Markdown(item.Text) }},
					File{stem + ".tex", func() []byte { return t.LaTeX(item.Text, item.Name) }})
			}
		}
	}
	return files
}
