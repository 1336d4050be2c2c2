// Package wholefile writes files whole or not at all, so that a full disk or a
// crash never leaves half of one in place of a good one. It makes missing folders.
//
// The libraries for this either do not build on Windows or ignore the umask,
// which would hide a shared results folder from the rest of the user's group.
package wholefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Content writes what a file is to hold.
type Content func(io.Writer) error

// Bytes returns content that is at hand.
func Bytes(data []byte) Content {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Replace gives a file its content in one step, and waits until that is on disk.
// As with [os.WriteFile], a file keeps its permissions and links to it are followed.
func Replace(path string, content Content) error { return replace(path, content, true) }

// ReplaceUnsynced is like [Replace] but does not wait, for a file that can be made again after a power cut.
func ReplaceUnsynced(path string, content Content) error { return replace(path, content, false) }

// Create writes a new file. If there is one already, it is left alone and the error wraps [fs.ErrExist].
func Create(path string, content Content) error {
	return describe(path, create(path, 0o666, func(file *os.File) error { return content(file) }))
}

func replace(path string, content Content, sync bool) error {
	target, mode := path, fs.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil {
		if !old.Mode().IsRegular() {
			return describe(path, stream(path, content))
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		mode = old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(target), ".part-"+rand.Text())
	err = create(draft, mode, func(file *os.File) error {
		if old != nil {
			_ = file.Chmod(mode) // past the umask; some file systems have no permissions
		}
		if err := content(file); err != nil || !sync {
			return err
		}
		return file.Sync()
	})
	if err == nil {
		err = os.Rename(draft, target)
	}
	if err != nil {
		_ = os.Remove(draft)
		return describe(path, withoutName(err, draft))
	}
	if sync {
		syncFolder(filepath.Dir(target))
	}
	return nil
}

func create(path string, mode fs.FileMode, fill func(*os.File) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if err = errors.Join(fill(file), file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// stream writes to a device or a pipe, such as /dev/stdout, which must stay what it is.
func stream(path string, content Content) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(content(file), file.Close())
}

// syncFolder makes a renaming last, on the systems that can be asked to.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("writing %s: %w", path, withoutName(err, path))
}

// withoutName returns only the cause of an error about the named file.
func withoutName(err error, name string) error {
	if about, ok := errors.AsType[*fs.PathError](err); ok && about.Path == name {
		return about.Err
	}
	return err
}
