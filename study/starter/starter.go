package starter

import (
	_ "embed"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/internal/wholefile"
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
	// Only the opening comment names the file; the rest may hold the user's words.
	opening, rest, _ := strings.Cut(text, "\n\n")
	text = strings.ReplaceAll(opening, "FILE", filepath.Base(path)) + "\n\n" + rest
	return wholefile.Create(path, wholefile.Bytes([]byte(text)))
}
