package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/bolab-project/bolab/internal/spelling"
	"github.com/bolab-project/bolab/internal/wholefile"
	"github.com/bolab-project/bolab/plugins/sdk"
)

//go:embed templates
var templates embed.FS

// Plugin says what to write.
type Plugin struct {
	// Language is one of [Languages].
	Language string
	// Kind is one of [Kinds].
	Kind string
	// Dir is the plugin's folder. It may exist if all that it holds is hidden.
	Dir string
	// Clone is the path of a clone of bolab, or of a folder in one. By default
	// it is the working folder. Python can do without.
	Clone string
}

// The values of a Plugin's fields.
var (
	Languages = []string{"go", "python"}
	Kinds     = []string{string(sdk.KindSurrogate), string(sdk.KindAcquisition), string(sdk.KindOptimizer), string(sdk.KindProblem)}
)

// Refusal is a mistake in a [Plugin]. Nothing has been written.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Write writes the plugin, and returns what its author should do next.
func Write(p Plugin) (steps string, err error) {
	p.Language, p.Kind = strings.ToLower(p.Language), strings.ToLower(p.Kind)
	if err := p.check(); err != nil {
		return "", err
	}
	if p.Clone, err = findClone(p.Clone, p.Language == "go"); err != nil {
		return "", err
	}
	files, err := p.files()
	if err != nil {
		return "", err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := wholefile.Create(filepath.Join(p.Dir, name), wholefile.Bytes([]byte(files[name]))); err != nil {
			return "", err
		}
	}
	return p.steps(), nil
}

func (p Plugin) check() error {
	entries, err := os.ReadDir(p.Dir)
	shown := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	switch {
	case p.Language == "" || p.Kind == "":
		return Refusal(fmt.Sprintf("give --lang (%s) and --kind (%s)", strings.Join(Languages, ", "), strings.Join(Kinds, ", ")))
	case !slices.Contains(Languages, p.Language):
		return Refusal(fmt.Sprintf("unknown language %q%s", p.Language, spelling.Hint(p.Language, Languages)))
	case !slices.Contains(Kinds, p.Kind):
		return Refusal(fmt.Sprintf("unknown kind %q%s", p.Kind, spelling.Hint(p.Kind, Kinds)))
	case p.Dir == "":
		return Refusal("the folder's name is empty")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return Refusal(err.Error())
	case shown >= 0:
		return Refusal(fmt.Sprintf("%s already holds %s, and was left as it is; name a new folder", p.Dir, entries[shown].Name()))
	}
	return nil
}

// files returns the plugin's files by name.
func (p Plugin) files() (map[string]string, error) {
	sources := map[string]string{"experiment.yaml": "experiment.yaml"}
	dependencies := pythonDependencies
	if p.Language == "go" {
		sources["main.go"], sources["main_test.go"] = "go/"+p.Kind, "go/test"
		dependencies = goDependencies
	} else {
		sources["plugin.py"], sources["test_plugin.py"] = "python/"+p.Kind, "python/test"
	}
	files, err := dependencies(p)
	if err != nil {
		return nil, err
	}
	for name, source := range sources {
		var text strings.Builder
		if err := template.Must(template.ParseFS(templates, "templates/"+source+".tmpl")).Execute(&text, p); err != nil {
			return nil, err
		}
		files[name] = text.String()
	}
	return files, nil
}
