package starter

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Study and Experiment run as they are, with nothing but bolab. FILE stands for their own name.
var (
	//go:embed study.yaml
	Study string
	//go:embed experiment.yaml
	Experiment string
)

// Write saves one of this package's texts as a new file. If there is a file
// already, it is left alone and the error wraps [io/fs.ErrExist].
func Write(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	// Only the opening comment names the file; the rest may hold the user's words.
	opening, rest, _ := strings.Cut(text, "\n\n")
	_, err = file.WriteString(strings.ReplaceAll(opening, "FILE", filepath.Base(path)) + "\n\n" + rest)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
