package host

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bolab-project/bolab/internal/shell"
)

// VenvPython returns the path of the Python that a script in folder gets, if there is one.
func VenvPython(folder string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(folder, ".venv", "Scripts", "python.exe")
	}
	return filepath.Join(folder, ".venv", "bin", "python")
}

func usualPython() string {
	if runtime.GOOS == "windows" {
		return "python"
	}
	return "python3"
}

func pythonCommand(script string) ([]string, error) {
	python := VenvPython(filepath.Dir(script))
	if !exists(python) {
		python = cmp.Or(os.Getenv("BOLAB_PYTHON"), usualPython())
	}
	python, err := exec.LookPath(python)
	if err != nil {
		return nil, fmt.Errorf("it needs Python, from a .venv beside it, BOLAB_PYTHON or PATH: %w", err)
	}
	return []string{python, script}, nil
}

// PythonSetup returns the commands that give the scripts in folder an environment
// with their requirements.txt, or else with the package in CLONE, a clone of bolab.
func PythonSetup(folder string, requirements bool) []string {
	what := filepath.Join("CLONE", "python")
	if requirements {
		what = "-r " + shell.Quote(filepath.Join(folder, "requirements.txt"))
	}
	return []string{
		usualPython() + " -m venv " + shell.Quote(filepath.Join(folder, ".venv")),
		shell.Quote(VenvPython(folder)) + " -m pip install " + what,
	}
}

// advise adds to the error of a failed start how to mend its cause, if that is a common one.
func (p *program) advise(err error) error {
	script, text := p.command[len(p.command)-1], err.Error()
	_, missing, isMissing := strings.Cut(text, "ModuleNotFoundError: No module named ")
	switch exitedWell := strings.Contains(text, "its process ended (exit status 0)"); {
	case exitedWell && filepath.Ext(script) == ".py":
		return fmt.Errorf("%w\nA plugin's script must end by calling bolab.serve", err)
	case exitedWell:
		return fmt.Errorf("%w\nA plugin must serve its components until it is stopped, as sdk.Serve does in Go", err)
	case filepath.Ext(script) != ".py":
		return err
	case strings.Count(text, script+`", line`) > 1 && strings.Contains(text, "circular import"):
		return fmt.Errorf("%w\nThe script was imported while it started. If it has the name of a module, rename %s", err, filepath.Base(script))
	case isMissing:
		return p.adviseInstalling(err, script, missing)
	}
	return err
}

func (p *program) adviseInstalling(err error, script, missing string) error {
	python, folder := p.command[0], filepath.Dir(script)
	requirements, lead := exists(filepath.Join(folder, "requirements.txt")), "To install the plugin's requirements, run:"
	switch {
	case requirements:
	case strings.HasPrefix(missing, "'bolab'") || strings.HasPrefix(missing, "'numpy'"):
		lead = "To install bolab's package and NumPy, run this, with the path of a clone of bolab for CLONE:"
	default:
		return fmt.Errorf("%w\nInstall it for the Python that was used, %s", err, python)
	}
	commands := PythonSetup(folder, requirements)
	if python == VenvPython(folder) {
		commands = commands[1:]
	}
	return fmt.Errorf("%w\nThe Python used was %s. %s\n  %s", err, python, lead, strings.Join(commands, "\n  "))
}
