package sheet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file.
const (
	MaxSize      = 256 << 20  // bytes
	MaxRows      = 2_000_000  // lines, blank ones included
	MaxRowSize   = 1 << 20    // bytes in a line
	MaxColumns   = 16_384     // as in Excel
	MaxCells     = 50_000_000 // lines times columns
	MaxTitleRows = 100        // above the header, blank ones aside
)

// Columns says which columns to read. A header matches a name as in Match.
type Columns struct {
	Required []string
	Optional []string
	All      bool // also every other named column, under its own name
	Percent  bool // 12% is 12, even if its header has no percent sign
}

// Read reads the file at path.
func Read(path string, want Columns) (*Table, error) {
	data, err := readFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without the path, which Error prints
	}
	if err != nil {
		return nil, &Error{File: path, Err: err}
	}
	return Parse(path, data, want)
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > MaxSize {
		return nil, tooLarge()
	}
	return io.ReadAll(io.LimitReader(f, MaxSize+1)) // a pipe has no size
}

func tooLarge() error {
	return fmt.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20)
}

// Parse is like Read for a file's contents. Errors call the file name.
func Parse(name string, data []byte, want Columns) (*Table, error) {
	src := source{name: name}
	if err := src.setText(data); err != nil {
		return nil, err
	}
	h, err := findHeader(&src, want)
	if err != nil {
		return nil, err
	}
	t := &Table{file: name, separator: h.rows.separator, percent: want.Percent, header: h.cells}
	t.fileMarks = sync.OnceValue(t.findMarks)
	if t.names, err = h.names(want); err != nil {
		return nil, err
	}
	if err := t.readBody(h, want); err != nil {
		return nil, err
	}
	return t, nil
}

// source is the text of a file, in UTF-8 with Unix line ends.
type source struct {
	name  string
	text  []byte
	lines int
}

func (s *source) errorf(line int, format string, args ...any) error {
	return &Error{File: s.name, Line: line, Err: fmt.Errorf(format, args...)}
}

func (s *source) setText(data []byte) error {
	if len(data) > MaxSize {
		return s.errorf(0, "%w", tooLarge())
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || bytes.IndexByte(text, 0) >= 0 {
		return s.errorf(0, `the file is a workbook or other binary data, not text; export it as "CSV UTF-8"`)
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	for line := range bytes.Lines(text) {
		switch s.lines++; {
		case s.lines > MaxRows:
			return s.errorf(0, "the file has more than the limit of %d rows", MaxRows)
		case len(line) > MaxRowSize:
			return s.errorf(s.lines, "the row is longer than the limit of %d MiB", MaxRowSize>>20)
		case !utf8.Valid(line):
			return s.errorf(s.lines, `the text is not UTF-8; save the file as "CSV UTF-8"`)
		}
	}
	s.text = text
	return nil
}
