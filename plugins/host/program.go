package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// slowBuild is how long a build may take before the user is told of it.
const slowBuild = 5 * time.Second

// program is a plugin in a form that can be started.
type program struct {
	name    string
	path    string // empty for a built-in
	command []string
	content
}

// locate returns the program for the file or folder at an absolute path.
func locate(ctx context.Context, path string, user io.Writer) (*program, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err) // the caller names the path
	}
	p := &program{name: shortName(path, info.IsDir()), path: path}
	root := path
	switch script := filepath.Join(path, "plugin.py"); {
	case info.IsDir() && exists(script):
		p.command, err = pythonCommand(script)
	case info.IsDir():
		slow := time.AfterFunc(slowBuild, func() { fmt.Fprintf(user, "[%s] building it, which takes a while the first time\n", p.name) })
		defer slow.Stop()
		// The program's bytes cover the packages that it imports from elsewhere too.
		root, err = buildGo(ctx, path)
		p.command = []string{root}
	case filepath.Ext(path) == ".py":
		p.command, err = pythonCommand(path)
	case runnable(path):
		p.command = []string{path}
	case filepath.Ext(path) == ".go":
		err = errors.New("give the folder of a Go plugin, not one of its files")
	default:
		err = errors.New("it is not an executable program, a .py file or a folder")
	}
	if err == nil {
		p.content, err = readContent(root)
	}
	return p, err
}

func shortName(path string, folder bool) string {
	name := filepath.Base(path)
	switch {
	case name == "plugin.py":
		name = filepath.Base(filepath.Dir(path))
	case !folder:
		name = strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".py")
	}
	return strings.TrimPrefix(name, programPrefix)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// newCommand returns a command that runs the content that p was loaded with.
func (p *program) newCommand() (*exec.Cmd, error) {
	cmd := exec.Command(p.command[0], p.command[1:]...)
	if p.path == "" {
		cmd.Path = runningImage(cmd.Path)
		return cmd, nil
	}
	return cmd, p.checkUnchanged()
}
