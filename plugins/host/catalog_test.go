//go:build unix

package host

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/plugins/sdk"
)

const standalone = `exec "$TEST" --standalone`

func write(path, text string) {
	must(0, os.MkdirAll(filepath.Dir(path), 0o755))
	must(0, os.WriteFile(path, []byte(text), 0o644))
}

func TestProgram(t *testing.T) {
	b, ref := newBench(t), wrapped(t, standalone)
	specs := make([]Spec, 4)
	var workers sync.WaitGroup
	for i := range specs {
		workers.Go(func() { specs[i] = b.spec(ref, "plain=TRUE") })
	}
	workers.Wait()
	spec := specs[0]
	wantEqual(t, spec.Description, b.spec(planeRef).Description)
	wantEqual(t, spec.Traits, core.Traits{})
	wantEqual(t, spec.Digest, fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(ref.Plugin)))))
	wantOptionError(t, errorOf(b.catalog.Configure(b.ctx, spec.Entry, map[string]string{"slope": "7"})), "slope", "unlucky")
	ref.Kind = sdk.KindProblem
	wantError(t, errorOf(b.catalog.Resolve(b.ctx, ref)), false, "serves no problem", "the surrogate plane")

	script(ref.Plugin, "true; "+standalone)
	wantError(t, errorOf(b.pool.Surrogate(b.ctx, spec)), false, "changed since bolab loaded it")
	script(ref.Plugin, standalone)
	must(b.pool.Surrogate(b.ctx, spec))
}

func TestOnlyOnePoolTakesTheCatalogsProcess(t *testing.T) {
	b := newBench(t)
	spec := b.spec(wrapped(t, standalone))
	pid := func(pool *Pool) string {
		return must(must(pool.Surrogate(b.ctx, spec)).Fit(b.ctx, dataWith("pid"))).Note
	}
	var described string
	b.catalog.LendPool(func(pool *Pool) { described = pid(pool) })
	first, second := b.catalog.TakePool(), b.catalog.TakePool()
	defer first.Close()
	defer second.Close()
	b.catalog.Close()
	wantEqual(t, pid(first), described)
	if pid(second) == described {
		t.Error("two pools share a process")
	}
}

func TestBadPaths(t *testing.T) {
	b, folder := newBench(t), t.TempDir()
	write(filepath.Join(folder, "notes"), "")
	write(filepath.Join(folder, "go/main.go"), "")
	wantError(t, errorOf(b.catalog.Resolve(b.ctx, Ref{Kind: sdk.KindSurrogate, Name: "mine.py"})), false, "write {plugin: mine.py}")
	must(0, os.WriteFile(filepath.Join(folder, "garbage"), []byte{1, 2, 3}, 0o755))
	for name, word := range map[string]string{
		"absent": "no such file", "notes": "not an executable", ".": "neither a plugin.py nor Go files", "garbage": "exec format error",
		"go/main.go": "give the folder",
	} {
		wantError(t, errorOf(b.catalog.List(b.ctx, filepath.Join(folder, name))), false, folder, word)
	}
}

func TestPluginPath(t *testing.T) {
	folder := t.TempDir()
	path := script(filepath.Join(folder, "bolab-plugin-mine"), standalone)
	write(filepath.Join(folder, "bolab-plugin-mine.txt"), "no program")
	t.Chdir(folder)
	t.Setenv("PATH", folder)

	t.Setenv(pathVariable, ":/no/such/folder:")
	wantEqual(t, newBench(t).spec(planeRef).Path, "")

	t.Setenv(pathVariable, folder)
	b := newBench(t)
	spec := b.spec(planeRef)
	wantEqual(t, []string{spec.Plugin, spec.Path}, []string{"mine", path})
	wantEqual(t, len(must(b.catalog.List(b.ctx, ""))), 4)
}

func TestChoiceOfPython(t *testing.T) {
	folder, bin := t.TempDir(), t.TempDir()
	source := filepath.Join(folder, "plugin.py")
	write(source, "")
	python := func(path, name string) string { return script(path, "echo "+name+` "$1"; `+standalone) }
	wantPython := func(path, name string) {
		t.Helper()
		b := newBench(t)
		must(b.catalog.List(b.ctx, path))
		wantEqual(t, b.output(), fmt.Sprintf("[%s] %s %s\n", filepath.Base(folder), name, source))
	}
	t.Setenv("PATH", bin)
	t.Setenv("BOLAB_PYTHON", "")
	wantError(t, errorOf(newBench(t).catalog.List(t.Context(), folder)), false, "needs Python")
	python(filepath.Join(bin, "python3"), "usual")
	wantPython(folder, "usual")
	t.Setenv("BOLAB_PYTHON", python(filepath.Join(bin, "other"), "chosen"))
	wantPython(source, "chosen")
	python(filepath.Join(folder, ".venv/bin/python"), "own")
	wantPython(folder, "own")
	script(filepath.Join(folder, ".venv/bin/python"), "exit 0")
	wantError(t, errorOf(newBench(t).catalog.List(t.Context(), folder)), true, "calling bolab.serve")
}

func TestFolderDigest(t *testing.T) {
	digest := func(files ...string) string {
		folder := t.TempDir()
		for _, file := range append(files, "plugin.py=a") {
			name, text, _ := strings.Cut(file, "=")
			write(filepath.Join(folder, name), text)
		}
		return must(readContent(folder)).digest
	}
	base := digest("lib/model.py=b")
	wantEqual(t, digest("lib/model.py=b", "log.txt=c", "__pycache__/plugin.pyc=d", ".venv/x.py=e", "env/pyvenv.cfg=", "env/y.py=f"), base)
	if digest("lib/model.py=c") == base || digest("lib/other.py=b") == base {
		t.Error("a change of source kept the digest")
	}
}

func TestGoFolder(t *testing.T) {
	// The user's cache folder moves, but Go's own must not.
	cache := must(os.UserCacheDir())
	if os.Getenv("GOCACHE") == "" {
		t.Setenv("GOCACHE", filepath.Join(cache, "go-build"))
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	folder := t.TempDir()
	t.Cleanup(func() { os.RemoveAll(filepath.Dir(must(cachePath(folder)))) })
	write(filepath.Join(folder, "go.mod"), "module mine\n")
	build := func(source string) (*program, error) {
		write(filepath.Join(folder, "main.go"), source)
		return locate(t.Context(), folder, io.Discard)
	}
	unused, recent := must(cachePath(t.TempDir())), must(cachePath(t.TempDir()))
	t.Cleanup(func() { os.RemoveAll(filepath.Dir(recent)) })
	for _, path := range []string{unused, must(cachePath(folder))} {
		must(0, os.Chtimes(filepath.Dir(path), time.Time{}, time.Now().AddDate(-1, 0, 0)))
	}
	first := must(build("package main\nfunc main() {}"))
	wantEqual(t, []bool{exists(filepath.Dir(unused)), exists(filepath.Dir(recent))}, []bool{false, true})
	wantEqual(t, must(locate(t.Context(), folder, io.Discard)).digest, first.digest)
	must(first.newCommand())
	if must(build("package main\nfunc main() { println() }")).digest == first.digest {
		t.Error("a change of source kept the digest")
	}
	wantError(t, errorOf(first.newCommand()), false, "changed")
	wantError(t, errorOf(build("package main\nfunc main() { oops }")), false, "main.go:2", "oops")
	wantError(t, errorOf(build("package library")), false, "main package")
}
