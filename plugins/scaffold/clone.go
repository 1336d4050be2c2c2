package scaffold

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const (
	module     = "github.com/bolab-project/bolab"
	moduleLine = "module " + module + "\n"
)

// findClone returns the absolute root of the clone that holds given, or else
// the working folder. It returns "" if none was given, found or required.
func findClone(given string, required bool) (string, error) {
	dir, err := filepath.Abs(given)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		return "", Refusal(fmt.Sprintf("--sdk: %v", err))
	}
	for below := ""; dir != below; below, dir = dir, filepath.Dir(dir) {
		if text, _ := readGoMod(dir); strings.Contains(text, moduleLine) {
			return dir, nil
		}
	}
	switch {
	case given != "":
		return "", Refusal(fmt.Sprintf("--sdk: %s is not a clone of bolab", given))
	case required:
		return "", Refusal("a Go plugin is built against a clone of bolab; give its path with --sdk")
	}
	return "", nil
}

func readGoMod(dir string) (string, error) {
	text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}

// goDependencies returns the clone's own requirements and their sums, so that
// the plugin builds from the modules that bolab itself was built from.
func goDependencies(p Plugin) (map[string]string, error) {
	mod, err := readGoMod(p.Clone)
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(p.Clone, "go.sum"))
	head := fmt.Sprintf("module bolab-plugin-%s\n\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", p.Kind, module, filepath.ToSlash(p.Clone))
	return map[string]string{"go.mod": strings.Replace(mod, moduleLine, head, 1), "go.sum": string(sums)}, err
}

// pythonDependencies names the package by its place, since an index may hold another of that name.
func pythonDependencies(p Plugin) (map[string]string, error) {
	if p.Clone == "" {
		return map[string]string{}, nil
	}
	path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(p.Clone, "python")), "/")
	return map[string]string{"requirements.txt": fmt.Sprintf("bolab @ %v\n", &url.URL{Scheme: "file", Path: path})}, nil
}
