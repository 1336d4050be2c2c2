// Package sourcecode identifies code by what it does, so that an edit that cannot change a result leaves its digest as it was.
package sourcecode

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"go/scanner"
	"go/token"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// DigestFile returns the SHA-256 of a file in hexadecimal. That of a Go or Python file leaves out comments and blank lines.
func DigestFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if write, isCode := writers[filepath.Ext(path)]; isCode {
		var text []byte
		text, err = io.ReadAll(file)
		write(hash, text)
	} else {
		_, err = io.Copy(hash, file)
	}
	return hex.EncodeToString(hash.Sum(nil)), err
}

var writers = map[string]func(io.Writer, []byte){".go": writeGo, ".py": writePython}

// writeGo writes the tokens of some Go, and the comments that the compiler reads.
func writeGo(w io.Writer, text []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	hasC := bytes.Contains(text, []byte(`import "C"`))
	tokens := make([]byte, 0, 2*len(text))
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if literal == "" || kind == token.SEMICOLON {
			literal = kind.String()
		}
		if kind != token.COMMENT || hasC || strings.HasPrefix(literal, "//go:") {
			tokens = append(append(tokens, literal...), '\n')
		}
	}
	_, _ = w.Write(tokens) // a hash takes all
}

// writePython writes the lines of a script without their comments. A docstring is a value, and stays.
func writePython(w io.Writer, text []byte) {
	declaresPackages := bytes.Contains(text, []byte("# /// script"))
	quote := "" // that of the string that is open
	for line := range strings.Lines(string(text)) {
		if !declaresPackages && !strings.HasPrefix(line, "#!") || quote != "" {
			line, quote = cutComment(line, quote)
		}
		if quote == "" {
			line = strings.TrimRight(line, " \t\r\n")
		}
		if line != "" {
			fmt.Fprintln(w, line)
		}
	}
}

// cutComment takes the quote that is open at the start of a line of Python, and returns the one that is open at its end.
func cutComment(line, quote string) (code, open string) {
	for i := 0; i < len(line); i++ {
		switch rest := line[i:]; {
		case quote != "" && rest[0] == '\\':
			i++
		case quote != "" && strings.HasPrefix(rest, quote):
			i, quote = i+len(quote)-1, ""
		case quote != "":
		case strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''"):
			i, quote = i+2, rest[:3]
		case rest[0] == '"' || rest[0] == '\'':
			quote = rest[:1]
		case rest[0] == '#' && strings.Contains(line[:i], "{") && strings.Contains(rest, "}"):
			return line, "" // it may be within a string in an f-string, as in f"{"#".join(words)}"
		case rest[0] == '#':
			return line[:i], ""
		}
	}
	return line, quote
}
