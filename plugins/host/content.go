package host

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/sourcecode"
)

var errChanged = errors.New("it has changed since bolab loaded it; run bolab again")

// content identifies what a plugin consisted of when it was loaded.
type content struct {
	root   string // a file, or a folder of Python sources
	digest string
	files  []fileStamp
}

// fileStamp tells cheaply that a file has not changed.
type fileStamp struct {
	path           string
	size, modified int64
}

func readContent(root string) (content, error) {
	files, err := sourceFiles(root)
	if err != nil {
		return content{}, err
	}
	digest, err := digestFiles(root, files)
	return content{root, digest, files}, err
}

// checkUnchanged keeps the answers of an edited plugin from being filed under its old digest.
func (c content) checkUnchanged() error {
	var now []fileStamp
	for _, file := range c.files {
		stamp, err := stampFile(file.path)
		if err != nil {
			return err
		}
		now = append(now, stamp)
	}
	if slices.Equal(now, c.files) {
		return nil
	}
	digest, err := digestFiles(c.root, now)
	if err == nil && digest != c.digest {
		return errChanged
	}
	return err
}

func stampFile(path string) (fileStamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return fileStamp{}, err
	}
	return fileStamp{path, info.Size(), info.ModTime().UnixNano()}, nil
}

// sourceFiles lists a file, or the sources under a folder. What a plugin writes
// there, such as logs and caches, must not change its identity.
func sourceFiles(root string) ([]fileStamp, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		stamp, err := stampFile(root)
		return []fileStamp{stamp}, err
	}
	var files []fileStamp
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		path, hidden := filepath.Join(root, name), strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() && (hidden || isPythonEnvironment(path)) {
			return fs.SkipDir
		}
		if entry.IsDir() || hidden || !isPythonSource(entry.Name()) {
			return nil
		}
		stamp, err := stampFile(path)
		files = append(files, stamp)
		return err
	})
	return files, err
}

func isPythonEnvironment(folder string) bool {
	return exists(filepath.Join(folder, "pyvenv.cfg")) || exists(filepath.Join(folder, "conda-meta"))
}

func isPythonSource(name string) bool {
	return filepath.Ext(name) == ".py" || name == "pyproject.toml" || name == "requirements.txt" || name == "uv.lock"
}

// digestFiles returns the digest of the file at root, or that of the names and
// digests of the files under it. Neither depends on where root is.
func digestFiles(root string, files []fileStamp) (string, error) {
	list := sha256.New()
	for _, file := range files {
		digest, err := sourcecode.DigestFile(file.path)
		if err != nil || file.path == root {
			return digest, err
		}
		fmt.Fprintf(list, "%s %q\n", digest, filepath.ToSlash(strings.TrimPrefix(file.path, root)))
	}
	return hex.EncodeToString(list.Sum(nil)), nil
}
