package yamlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a file.
const (
	MaxSize   = 1 << 20 // bytes
	MaxDepth  = 32      // lists and mappings within one another
	MaxValues = 250_000 // after aliases are expanded; a long text counts as several
)

// Load reads the file at path into the value that into points to.
func Load(path string, into any) error {
	f, err := os.Open(path)
	if err != nil {
		return unreadable(path, err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if err != nil {
		return unreadable(path, err)
	}
	return Parse(path, data, into)
}

// Parse is like Load for a file's contents. Errors call the file name.
func Parse(name string, data []byte, into any) error {
	if len(data) > MaxSize {
		return &Error{File: name, Err: fmt.Errorf("the file is larger than the limit of %d MiB", MaxSize>>20)}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return &Error{File: name, Err: errors.New("the file is not UTF-8 text; save it as UTF-8")}
	}
	src := newSource(name, string(data))
	document, err := src.parse()
	if err != nil {
		return err
	}
	root, err := buildTree(src, document)
	if err != nil {
		return err
	}
	return Node{v: root}.Decode(into)
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without the path, which Error prints
	}
	return &Error{File: path, Err: err}
}
