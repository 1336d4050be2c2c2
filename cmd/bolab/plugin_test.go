package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bolab-project/bolab/internal/testneed"
)

func TestPluginScripts(t *testing.T) {
	t.Parallel()
	runScripts(t, "plugin", map[string]func(*testscript.TestScript, bool, []string){
		"exits": studyExits,
		"usego": func(ts *testscript.TestScript, _ bool, _ []string) {
			pluginUseGo(ts.Setenv, ts.Getenv("WORK"), ts.Check)
		},
		"tutorial": pluginTutorial,
	})
}

// pluginUseGo lets Go build from the caches that it has, and from nothing else.
// The plugins that bolab builds go under dir.
func pluginUseGo(setenv func(name, value string), dir string, check func(error)) {
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		check(err)
		setenv(name, strings.TrimSpace(string(value)))
	}
	setenv("GOPROXY", "off")
	cache := map[string]string{"darwin": "HOME", "windows": "LocalAppData"}[runtime.GOOS]
	setenv(cmp.Or(cache, "XDG_CACHE_HOME"), filepath.Join(dir, "cache"))
}

// pluginTutorial is "tutorial FILE": it writes the docs' commands and files as
// a shell script, and puts the failure that they show in $FAILURE.
func pluginTutorial(ts *testscript.TestScript, _ bool, args []string) {
	page := ts.ReadFile(filepath.Join(ts.Getenv("REPO"), "docs", "plugins.md"))
	var script, failure string
	for _, block := range regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```").FindAllStringSubmatch(page, -1) {
		switch language, text := block[1], block[2]; language {
		case "sh":
			script += text
		case "text":
			failure += text
		default:
			script += fmt.Sprintf("cat > %s <<'END'\n%sEND\n", map[string]string{"go": "main.go", "yaml": "experiment.yaml"}[language], text)
		}
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(script), 0o666))
	ts.Setenv("FAILURE", failure)
}

// pluginPython returns a Python that has the package.
func pluginPython(t *testing.T) string {
	python := cmp.Or(os.Getenv("BOLAB_PYTHON"), "python3")
	path, err := exec.Command(python, "-c", "import bolab, grpc, sys; print(sys.executable)").Output()
	if err != nil {
		testneed.Lacking(t, "python", python+" does not have the package in python/ (BOLAB_PYTHON names another)")
	}
	return strings.TrimSpace(string(path))
}

func TestPluginScaffolds(t *testing.T) {
	t.Parallel()
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	mostLines := map[string]int{"go/acquisition": 39, "python/surrogate": 24}
	for _, language := range []string{"go", "python"} {
		for _, kind := range []string{"surrogate", "acquisition", "optimizer", "problem"} {
			t.Run(language+"/"+kind, func(t *testing.T) {
				t.Parallel()
				dir, env := t.TempDir(), os.Environ()
				source, test := "main.go", []string{"go", "test"}
				if language == "python" {
					python := pluginPython(t)
					source, test, env = "plugin.py", []string{python, "-m", "unittest"}, append(env, "BOLAB_PYTHON="+python)
				}
				check := func(err error) {
					if err != nil {
						t.Fatal(err)
					}
				}
				pluginUseGo(func(name, value string) { env = append(env, name+"="+value) }, dir, check)
				run := func(want string, command ...string) {
					cmd := exec.Command(command[0], command[1:]...)
					cmd.Dir, cmd.Env = dir, env
					if printed, err := cmd.CombinedOutput(); err != nil || !regexp.MustCompile(want).Match(printed) {
						t.Fatalf("%v: got %v, want %q in\n%s", command, err, want, printed)
					}
				}
				run("cd .my plugin.", "bolab", "plugin", "new", "--lang", language, "--kind", kind, "--sdk", repo, "my plugin")
				dir = filepath.Join(dir, "my plugin")
				run(`PASS|Ran 1 test`, test...)
				run(`passed, 0 failed`, "bolab", "plugin", "check", ".")
				run(`(?m)^mine,|^default,.*,6,0$`, "bolab", "bench", "experiment.yaml", "--format=csv", "--no-report", "--workers=1")

				text, err := os.ReadFile(filepath.Join(dir, source))
				check(err)
				if lines, most := strings.Count(string(text), "\n"), mostLines[language+"/"+kind]; most > 0 && lines > most {
					t.Errorf("%s has %d lines, want at most %d", source, lines, most)
				}
			})
		}
	}
}
