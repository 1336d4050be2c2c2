package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/wholefile"
)

// Folder is a job's own folder.
type Folder struct {
	Dir string
	// Tag ends the names of the job's files. It tells them from those that a job of another study has left in Dir.
	Tag string
}

// Log returns the path of the file that holds all of the job's output.
func (j Job) Log() string { return filepath.Join(j.Dir, "output.log") }

// The names of a job's files, less its tag.
const (
	// resultName is the command's to write, at any time and as often as it likes.
	resultName = "result"
	// finalName holds the result of a command that was seen to end well. Nothing else is evidence of that.
	finalName = ".final"
	// afreshName marks a job that was to continue another, but did not find its checkpoints.
	afreshName = ".afresh"
	// leftName lists the checkpoints as the job left them. The first job to continue it writes this.
	leftName = ".left"
)

func (f Folder) file(name string) string { return filepath.Join(f.Dir, name+f.Tag) }
func (j Job) file(name string) string    { return Folder{j.Dir, j.Tag}.file(name) }

// prepare makes the job's folder, and settles where its checkpoints are.
func (j *Job) prepare() (err error) {
	if j.Dir, err = filepath.Abs(j.Dir); err != nil {
		return err
	}
	// An earlier study's checkpoints would spoil this trial, but are not ours to delete.
	if entries, _ := os.ReadDir(j.Dir); len(entries) > 0 {
		if err := os.Rename(j.Dir, fmt.Sprintf("%s.old-%d", j.Dir, time.Now().UnixMilli())); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(j.Dir, 0o777); err != nil {
		return err
	}
	if len(j.Earlier) > 0 {
		if j.Shared = checkpoints(j.Earlier); j.Shared != "" && !j.Earlier[0].isAsLeft(j.Shared) {
			j.Shared = ""
		}
	}
	if j.Shared != "" && exists(j.Shared) {
		j.Shared, err = filepath.Abs(j.Shared)
		return err
	}
	if j.Shared, j.Done = j.Dir, 0; len(j.Earlier) > 0 {
		return os.WriteFile(j.file(afreshName), nil, 0o666)
	}
	return nil
}

// checkpoints returns the folder in which a line of jobs, the latest first, has kept its checkpoints.
// It returns "" unless every job since the last fresh start has run here.
func checkpoints(line []Folder) string {
	for i, f := range line {
		// Unlike a look at one name, this is not answered from the cache of a network file system.
		entries, _ := os.ReadDir(f.Dir)
		has := func(name string) bool {
			return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == name+f.Tag })
		}
		if !has(finalName) && !has(resultName) {
			break
		}
		if has(afreshName) || i == len(line)-1 {
			return f.Dir
		}
	}
	return ""
}

// isAsLeft reports whether the checkpoints that a job left in dir are unchanged. A job that
// continued it and was lost may have overwritten them with those of a higher fidelity.
func (f Folder) isAsLeft(dir string) bool {
	now := listing(dir)
	left, err := os.ReadFile(f.file(leftName))
	if errors.Is(err, fs.ErrNotExist) {
		return wholefile.Replace(f.file(leftName), wholefile.Bytes([]byte(strings.Join(now, "")))) == nil
	}
	for line := range strings.Lines(string(left)) {
		if _, found := slices.BinarySearch(now, line); !found {
			return false
		}
	}
	return err == nil
}

// listing returns a line for each file in and below a folder, sorted. A file's line changes when it is written.
func listing(dir string) (lines []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, _ error) error {
		if entry == nil || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil {
			lines = append(lines, fmt.Sprintf("%q %d %d\n", path, info.Size(), info.ModTime().UnixNano()))
		}
		return nil
	})
	slices.Sort(lines)
	return lines
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
