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
	"time"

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
	removeUnused(filepath.Dir(filepath.Dir(target)))
	built := filepath.Join(scratch, filepath.Base(target))
	_ = os.Link(target, built)
	// With -trimpath, Go could reuse nothing that it compiled for bolab or for go test.
	if err := runGo(ctx, folder, "build", "-buildmode=exe", "-buildvcs=false", "-o", built, "."); err != nil {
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

// removeUnused clears the cache of programs whose folders have not been loaded
// for a long time. Each load makes a scratch folder, which renews its parent's time.
func removeUnused(cache string) {
	const keep = 90 * 24 * time.Hour
	entries, _ := os.ReadDir(cache)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keep {
			_ = os.RemoveAll(filepath.Join(cache, entry.Name()))
		}
	}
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
