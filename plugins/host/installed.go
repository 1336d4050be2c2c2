package host

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const (
	pathVariable  = "BOLAB_PLUGIN_PATH"
	programPrefix = "bolab-plugin-"
)

// installed returns the plugins in a list of folders. An empty element does not
// stand for the working folder, as it does in PATH.
func installed(folders string) ([]string, error) {
	var paths []string
	for _, folder := range filepath.SplitList(folders) {
		files, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
		for _, file := range files {
			if path := filepath.Join(folder, file.Name()); strings.HasPrefix(file.Name(), programPrefix) && runnable(path) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

// runnable reports whether path is a program or a Python file.
func runnable(path string) bool {
	absolute, err := filepath.Abs(path)
	if err == nil {
		_, err = exec.LookPath(absolute)
	}
	return err == nil || filepath.Ext(path) == ".py"
}
