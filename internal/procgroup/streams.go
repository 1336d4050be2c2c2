package procgroup

import (
	"bytes"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"sync"
)

// streams connects a command's reader and writers to pipes. Package exec would copy the output for as
// long as any process holds it open, and so could not say what had been written when the command ended.
type streams struct {
	// input is nil, or describes the command's standard input.
	input   fs.FileInfo
	outputs []*os.File
	// endMark follows the command's last byte through each output.
	endMark []byte
	copying sync.WaitGroup
}

// connect must be followed by cut, even if it fails.
func (s *streams) connect(cmd *exec.Cmd) (err error) {
	s.endMark = []byte("\x00" + rand.Text())
	shared := cmd.Stderr == cmd.Stdout
	if cmd.Stdout, err = s.pipeTo(cmd.Stdout); err != nil {
		return err
	}
	if shared {
		cmd.Stderr = cmd.Stdout
	} else if cmd.Stderr, err = s.pipeTo(cmd.Stderr); err != nil {
		return err
	}
	if _, isFile := cmd.Stdin.(*os.File); !isFile && cmd.Stdin != nil {
		if err := feed(cmd); err != nil {
			return err
		}
	}
	if file, isFile := cmd.Stdin.(*os.File); isFile {
		s.input, err = file.Stat()
	}
	return err
}

// feed replaces the command's reader with a pipe that gives the same.
func feed(cmd *exec.Cmd) error {
	source := cmd.Stdin
	cmd.Stdin = nil
	pipe, err := cmd.StdinPipe()
	if err == nil {
		go func() {
			_, _ = io.Copy(pipe, source) // a command need not read its input
			_ = pipe.Close()
		}()
	}
	return err
}

func (s *streams) pipeTo(w io.Writer) (io.Writer, error) {
	if _, isFile := w.(*os.File); isFile || w == nil {
		return w, nil
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.outputs = append(s.outputs, writer)
	s.copying.Go(func() {
		defer reader.Close()
		copyUntil(w, reader, s.endMark)
	})
	return writer, nil
}

// cut ends the output here, whoever still holds it open.
func (s *streams) cut() {
	for _, output := range s.outputs {
		_, _ = output.Write(s.endMark) // so short a write is never split by another
		_ = output.Close()
	}
}

// copyUntil copies what comes before a mark, whose first byte is nowhere else in it. It goes on if w fails.
func copyUntil(w io.Writer, r io.Reader, mark []byte) {
	buffer := make([]byte, 32<<10)
	for held := 0; ; {
		n, err := r.Read(buffer[held:])
		text, _, found := bytes.Cut(buffer[:held+n], mark)
		if found || err != nil {
			_, _ = w.Write(text)
			return
		}
		end := bytes.LastIndexByte(text, mark[0])
		if end < 0 || !bytes.HasPrefix(mark, text[end:]) {
			end = len(text)
		}
		_, _ = w.Write(text[:end])
		held = copy(buffer, text[end:])
	}
}
