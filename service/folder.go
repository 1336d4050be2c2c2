package service

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/study/store"
)

// folder knows where the studies' files and stores are.
type folder struct {
	config Config
	// named holds the path of each of the operator's files, by its study's name.
	named map[string]string
}

func extensions() []string { return []string{".yaml", ".yml"} }

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// isPlain reports whether a name can only be that of a visible file directly in a folder.
func isPlain(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && !strings.ContainsAny(name, `/\:`)
}

// checkNewName is stricter, so that a name means the same in every shell and file system.
func checkNewName(name string) error {
	const longest = 100
	unfit := func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-", r)
	}
	if !isPlain(name) || name[0] == '-' || len(name) > longest || strings.ContainsFunc(name, unfit) {
		return malformed("a study's name is 1 to %d letters, digits and marks among . _ -, and starts with neither . nor -; found %.120q", longest, name)
	}
	return nil
}

// find returns the path and the state of a study's file. The state is nil for a named file that has gone.
func (f folder) find(name string) (string, fs.FileInfo, error) {
	if path, ok := f.named[name]; ok {
		info, _ := os.Stat(path)
		return path, info, nil
	}
	for _, extension := range extensions() {
		if f.config.Dir == "" || !isPlain(name) {
			break
		}
		path := filepath.Join(f.config.Dir, name+extension)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, info, nil
		}
	}
	return "", nil, refuse(http.StatusNotFound, "there is no study named %.120q", name)
}

// names lists the studies in order.
func (f folder) names() (names []string, err error) {
	for name := range f.named {
		names = append(names, name)
	}
	entries, err := os.ReadDir(f.config.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if name := nameOf(entry.Name()); !entry.IsDir() && isPlain(name) && slices.Contains(extensions(), filepath.Ext(entry.Name())) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func (f folder) storeOf(name string) store.Location {
	if f.config.Temporary {
		return store.Location{Path: filepath.Join(f.config.Dir, name+".db"), Volatile: true}
	}
	return f.config.Store
}

// write gives a study's file its text. Unless the folder is temporary, it does so whole or not at all, and durably.
func (f folder) write(path string, text []byte) error {
	if f.config.Temporary {
		return os.WriteFile(path, text, 0o666)
	}
	if err := os.MkdirAll(f.config.Dir, 0o777); err != nil {
		return err
	}
	draft, err := writeDraft(path, text, 0o666)
	if err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	if runtime.GOOS == "windows" {
		return nil // which cannot sync a folder
	}
	dir, err := os.Open(f.config.Dir)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// writeDraft writes a hidden file beside path, waits until it is on disk, and returns its path.
func writeDraft(path string, text []byte, mode fs.FileMode) (string, error) {
	draft := filepath.Join(filepath.Dir(path), "."+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(draft))
	}
	return draft, nil
}
