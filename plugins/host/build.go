package host

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/bolab-project/bolab/internal/procgroup"
)

// buildGo builds the main package in folder into the user's cache, and returns
// the program's path.
func buildGo(ctx context.Context, folder string) (string, error) {
	if sources, _ := fs.Glob(os.DirFS(folder), "*.go"); len(sources) == 0 {
		return "", errors.New("the folder holds neither a plugin.py nor Go files")
	}
	target, err := cachePath(folder)
	if err != nil {
		return "", err
	}
	// Other runs of bolab may be using or building the target, so it is replaced
	// in one step. Starting from a link to it lets Go see that it is up to date.
	scratch, err := os.MkdirTemp(filepath.Dir(target), "build")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, filepath.Base(target))
	_ = os.Link(target, built)
	if err := runGo(ctx, folder, "build", "-buildmode=exe", "-trimpath", "-buildvcs=false", "-o", built, "."); err != nil {
		return "", err
	}
	if !runnable(built) {
		return "", errors.New("the folder's Go package is not a main package")
	}
	if sameFile(built, target) {
		return target, nil
	}
	return target, os.Rename(built, target)
}

// cachePath returns the place for folder's program, and makes its parent.
func cachePath(folder string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("finding a place for its program: %w", err)
	}
	key := sha256.Sum256([]byte(folder))
	parent := filepath.Join(cache, "bolab", "plugins", fmt.Sprintf("%s-%s-%x", runtime.GOOS, runtime.GOARCH, key[:8]))
	name := programPrefix + shortName(folder, true)
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(parent, name), os.MkdirAll(parent, 0o700)
}

func runGo(ctx context.Context, folder string, args ...string) error {
	var output bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &output, &output
	cmd.Env = append(cmd.Environ(), "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	group, err := procgroup.Start(cmd)
	if err != nil {
		return fmt.Errorf("building it needs Go: %w", err)
	}
	defer context.AfterFunc(ctx, group.Kill)()
	switch err := group.Wait(); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("go build failed:\n%s", bytes.TrimSpace(output.Bytes()))
	}
	return nil
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
