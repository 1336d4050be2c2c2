package command

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/outcome"
)

// Command is a user's program. It is safe for concurrent use.
type Command struct {
	Config
	arguments []template
}

// Config describes a command.
type Config struct {
	// Arguments starts with the program, and may hold {parameter}.
	Arguments []string
	// Dir is the absolute path of the folder in which it runs.
	Dir string
	// Timeout is 0 for none.
	Timeout  time.Duration
	Space    *space.Space
	Outcomes outcome.Names
	// Fidelity reports that a job may continue another, and is to be told how far that got.
	Fidelity bool
}

// New checks a command's arguments. A mistake in one is an [*ArgumentError].
func New(config Config) (*Command, error) {
	if len(config.Arguments) == 0 || config.Arguments[0] == "" {
		return nil, errors.New("the command names no program")
	}
	arguments, err := parseArguments(config.Arguments, config.Space)
	if err != nil {
		return nil, err
	}
	return &Command{Config: config, arguments: arguments}, nil
}

// Check reports a program that cannot be found, without running it.
func (c *Command) Check() error {
	if c.programVaries() {
		return nil
	}
	_, err := find(c.arguments[0].texts[0], c.Dir)
	return err
}

func (c *Command) programVaries() bool { return len(c.arguments[0].parameters) > 0 }

// find returns the path of a program that is to run in dir.
func find(program, dir string) (string, error) {
	if program == "bolab" && isBolab() {
		return os.Executable() // which need not be installed
	}
	path := program
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		path = filepath.Join(dir, program)
	}
	path, err := exec.LookPath(path)
	if err == nil {
		return path, nil
	}
	hint := ""
	if _, statErr := os.Stat(filepath.Join(dir, program)); statErr == nil && errors.Is(err, exec.ErrNotFound) {
		hint = fmt.Sprintf("; for the file beside the study write ./%s", program)
	} else if statErr != nil && strings.Contains(program, " ") {
		hint = "; no shell reads the command, so give each argument as an item of the list"
	}
	return "", fmt.Errorf("cannot run %q: %w%s", program, errors.Unwrap(err), hint)
}

func isBolab() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && info.Path == "github.com/bolab-project/bolab/cmd/bolab"
}

// Line returns the program and its arguments for a setting.
func (c *Command) Line(setting space.Setting) []string {
	var line []string
	for _, t := range c.arguments {
		if argument, ok := t.fill(c.Space, setting); ok {
			line = append(line, argument)
		}
	}
	return line
}

// input returns the active parameters as a JSON object, in the space's order.
func (c *Command) input(setting space.Setting) string {
	var members []string
	for j, name := range c.Space.Names() {
		if math.IsNaN(setting[j]) {
			continue
		}
		var value any = setting[j]
		if c.Space.IsText(j) {
			value = c.Space.Format(j, setting[j])
		}
		// Text and finite numbers always marshal.
		key, _ := json.Marshal(name)
		text, _ := json.Marshal(value)
		members = append(members, string(key)+":"+string(text))
	}
	return "{" + strings.Join(members, ",") + "}\n"
}
