package study

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// place fills in what a location leaves to the study's file.
func place(file *spec.Study, where store.Location) (store.Location, error) {
	if !where.IsShared() {
		where.Path = cmp.Or(where.Path, withExtension(file.Path, ".db"))
		return where, nil
	}
	where.Study = cmp.Or(where.Study, withExtension(filepath.Base(file.Path), ""))
	if err := where.Check(); err != nil {
		return where, InputError{err}
	}
	return where, nil
}

// withExtension replaces the usual extension of a study's file or store, and adds to any other.
func withExtension(path, extension string) string {
	switch old := filepath.Ext(path); strings.ToLower(old) {
	case ".yaml", ".yml", ".db":
		return strings.TrimSuffix(path, old) + extension
	}
	return path + extension
}

// Folder returns the path of the folder that holds the trials' own.
func (s *Study) Folder() string { return trialsFolder(s.Spec, s.Location) }

// trialsFolder lies beside a store that is a file, and otherwise beside the study's file.
func trialsFolder(file *spec.Study, where store.Location) string {
	if where.IsShared() {
		return filepath.Join(filepath.Dir(file.Path), where.Study+".trials")
	}
	return withExtension(where.Path, ".trials")
}

func samePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b
}

func openStore(ctx context.Context, where store.Location, create bool) (store.Store, error) {
	s, err := store.Open(ctx, where, create)
	if errors.Is(err, store.ErrForeign) {
		return nil, InputError{err}
	}
	return s, err
}

// remarkOnLocalStore points out trials beside the file that a study new to a database would start without.
func (s *Study) remarkOnLocalStore() {
	local := withExtension(s.Spec.Path, ".db")
	if _, err := os.Stat(local); err == nil && s.Location.IsShared() && !s.Location.Chosen {
		s.Location.Say("note: the database has no study %q yet, and the trials in %s are not used; bolab copy carries them over", s.Location.Study, local)
	}
}
