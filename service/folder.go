package service

import (
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/internal/wholefile"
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

// write gives a study's file its text, durably unless the folder is temporary.
func (f folder) write(path string, text []byte) error {
	if f.config.Temporary {
		return wholefile.ReplaceUnsynced(path, wholefile.Bytes(text))
	}
	return wholefile.Replace(path, wholefile.Bytes(text))
}
