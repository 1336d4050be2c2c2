package runner

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bolab-project/bolab/internal/yamlfile"
	"github.com/bolab-project/bolab/study/spec"
)

// ErrEdited is what [Run] returns when the study's file has changed and the trials that
// were running have ended. The caller is to load the file and call Run again.
var ErrEdited = errors.New("the study's file has been edited")

// editWatch notices that a study's file no longer says what it did when it was loaded.
type editWatch struct {
	file *spec.Study
	// stamp and candidates are those of the file and of its candidates at the last look.
	stamp, candidates string
}

func newEditWatch(file *spec.Study) editWatch {
	return editWatch{file: file, candidates: stampOf(candidatesOf(file))}
}

// look reports whether there is an edit to take up. It returns the mistakes of any other, once.
func (w *editWatch) look() (edited bool, err error) {
	stamp, candidates := stampOf(w.file.Path), stampOf(candidatesOf(w.file))
	sameCandidates := candidates == w.candidates
	if stamp == w.stamp && sameCandidates {
		return false, nil
	}
	w.stamp, w.candidates = stamp, candidates
	var now yamlfile.Node
	if sameCandidates && yamlfile.Load(w.file.Path, &now) == nil && now.Content() == w.file.Content() {
		return false, nil
	}
	_, err = spec.Load(w.file.Path)
	return err == nil, err
}

// stampOf changes when a file is written. It is empty for one that is missing, or that cannot be read twice.
func stampOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	return ""
}

func candidatesOf(file *spec.Study) (path string) {
	if !file.Has("candidates") || file.Key("candidates").Decode(&path) != nil || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(file.Dir, path)
}

// noticeEdit closes the run to new trials if its file has changed.
func (r *run) noticeEdit() {
	if r.edited {
		return
	}
	var err error
	switch r.edited, err = r.edits.look(); {
	case err != nil:
		r.display.printf("%s has changed and cannot be loaded, so the run goes on as before until it is mended:\n%v", r.study.Spec.Path, err)
	case r.edited:
		r.display.printf("%s has changed; the run takes that up as soon as no trial is running", r.study.Spec.Path)
	}
}
