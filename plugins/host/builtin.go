package host

import (
	"fmt"
	"os"
	"strings"

	"github.com/bolab-project/bolab/plugins/sdk"
)

// builtinFlag marks a run of this program as a plugin. It is a flag so that a
// program that forgot [ServeBuiltin] refuses it, and does not start over.
const builtinFlag = "--bolab-plugin="

// Builtin is a plugin that is linked into this program. The program executes
// itself to run it.
type Builtin struct {
	Name       string
	Components []sdk.Component
}

// ServeBuiltin must come first in main, or in TestMain, with the built-ins that
// catalogs will be given. If this process was started as one of them, it serves
// that plugin and exits. Otherwise it returns at once.
func ServeBuiltin(builtins ...Builtin) {
	if len(os.Args) != 2 {
		return
	}
	name, marked := strings.CutPrefix(os.Args[1], builtinFlag)
	if !marked {
		return
	}
	for _, builtin := range builtins {
		if builtin.Name == name {
			sdk.Serve(builtin.Components...)
		}
	}
	fmt.Fprintf(os.Stderr, "there is no built-in plugin named %q\n", name)
	os.Exit(2)
}

func (b Builtin) entries() ([]Entry, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, to run its plugins: %w", err)
	}
	p := &program{name: b.Name, command: []string{self, builtinFlag + b.Name}}
	entries := make([]Entry, len(b.Components))
	for i := range b.Components {
		description, err := b.Components[i].Describe()
		if err != nil {
			return nil, fmt.Errorf("plugin %s: %w", b.Name, err)
		}
		entries[i] = Entry{Description: description, Plugin: b.Name, program: p, builtin: &b.Components[i]}
	}
	return entries, nil
}

// runningImage returns a path that executes the very code that is running. On
// Linux there is one even after an upgrade has replaced the file at self.
func runningImage(self string) string {
	const image = "/proc/self/exe"
	if exists(image) && !sameFile(image, self) {
		return image
	}
	return self
}
