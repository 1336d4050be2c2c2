package scaffold

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/internal/shell"
	"github.com/bolab-project/bolab/plugins/host"
)

func (p Plugin) steps() string {
	source, commands := "main.go", []string{"go test"}
	if p.Language == "python" {
		source, commands = "plugin.py", append(host.PythonSetup(".", p.Clone != ""), host.VenvPython(".")+" -m unittest")
	}
	commands = append(commands, "bolab plugin check .", "bolab bench experiment.yaml")
	text := fmt.Sprintf("Wrote a working %s to %s. To try it:\n\n  cd %s\n  %s\n",
		p.Kind, filepath.Join(p.Dir, source), shell.Quote(p.Dir), strings.Join(commands, "\n  "))
	if p.Clone == "" {
		text += "\nCLONE is the path of your clone of bolab.\n"
	}
	return text
}
