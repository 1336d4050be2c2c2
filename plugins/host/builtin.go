package host

import (
	"cmp"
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
	// Group, if not empty, names a process to share with other built-ins. A process takes tens of megabytes.
	Group string
}

func (b Builtin) processName() string { return cmp.Or(b.Group, b.Name) }

// ServeBuiltin must come first in main, or in TestMain, with the built-ins that
// catalogs will be given. If this process was started as some of them, it serves
// those and exits. Otherwise it returns at once.
func ServeBuiltin(builtins ...Builtin) {
	if len(os.Args) != 2 {
		return
	}
	name, marked := strings.CutPrefix(os.Args[1], builtinFlag)
	if !marked {
		return
	}
	var components []sdk.Component
	for _, builtin := range builtins {
		if builtin.processName() == name {
			components = append(components, builtin.Components...)
		}
	}
	if components == nil {
		fmt.Fprintf(os.Stderr, "there is no built-in plugin named %q\n", name)
		os.Exit(2)
	}
	sdk.Serve(components...)
}

func builtinEntries(builtins []Builtin) (entries []Entry, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("finding this program, to run its plugins: %w", err)
	}
	programs := map[string]*program{}
	for _, b := range builtins {
		name := b.processName()
		if programs[name] == nil {
			programs[name] = &program{name: name, command: []string{self, builtinFlag + name}}
		}
		for i := range b.Components {
			description, err := b.Components[i].Describe()
			if err != nil {
				return nil, fmt.Errorf("plugin %s: %w", b.Name, err)
			}
			entries = append(entries, Entry{Description: description, Plugin: b.Name, program: programs[name], builtin: &b.Components[i]})
		}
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
