package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// rowReader splits a source at one separator.
type rowReader struct {
	src       *source
	separator rune
	csv       *csv.Reader
	padding   func() *regexp.Regexp // spaces after a closing quote
}

func newRowReader(src *source, separator rune) *rowReader {
	r := &rowReader{src: src, separator: separator}
	r.csv = r.newCSV(src.text)
	r.padding = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`" +(` + regexp.QuoteMeta(string(separator)) + `|$)`)
	})
	return r
}

func (r *rowReader) newCSV(text []byte) *csv.Reader {
	c := csv.NewReader(bytes.NewReader(text))
	c.Comma, c.FieldsPerRecord, c.ReuseRecord = r.separator, -1, true
	c.TrimLeadingSpace = r.separator != '\t' // it would swallow empty cells
	return c
}

// next returns the next row that is not blank, and its line, or io.EOF. The
// following call overwrites the cells.
func (r *rowReader) next() (cells []string, line int, err error) {
	for filled(cells) == 0 {
		if cells, line, err = r.read(); err != nil {
			return nil, 0, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
	}
	return cells, line, nil
}

func (r *rowReader) read() ([]string, int, error) {
	start := r.csv.InputOffset()
	cells, err := r.csv.Read()
	if err == nil {
		line, _ := r.csv.FieldPos(0)
		return cells, line, nil
	}
	bad, ok := errors.AsType[*csv.ParseError](err)
	if !ok {
		return nil, 0, io.EOF // nothing else fails in memory
	}
	if bad.StartLine == bad.Line {
		if cells, ok := r.handTyped(bytes.Trim(r.src.text[start:r.csv.InputOffset()], "\n")); ok {
			return cells, bad.Line, nil
		}
	}
	return nil, 0, r.src.errorf(bad.StartLine, `a quote is unclosed or out of place; quote the whole cell and double the quotes in it, as in "5"" pipe"`)
}

// handTyped reads a line that has spaces after closing quotes, or an inch mark
// and no quoted cell. The LazyQuotes option would also take an unclosed quote,
// and silently join the rows that follow it into one cell.
func (r *rowReader) handTyped(line []byte) ([]string, bool) {
	if cells, err := r.newCSV(r.padding().ReplaceAll(line, []byte(`"$1`))).Read(); err == nil {
		return cells, true
	}
	cells := strings.Split(string(line), string(r.separator))
	return cells, !slices.ContainsFunc(cells, func(cell string) bool {
		return strings.HasPrefix(strings.TrimSpace(cell), `"`)
	})
}

// filled counts the cells that are not empty.
func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}
