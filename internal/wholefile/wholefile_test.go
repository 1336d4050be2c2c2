package wholefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func half(w io.Writer) error {
	_, _ = io.WriteString(w, "half")
	return io.ErrShortWrite
}

func TestFailedWriteChangesNothing(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	path := filepath.Join(folder, "a")
	check(t, Create(path, Bytes([]byte("old"))))
	for _, c := range []struct{ got, want error }{
		{Replace(path, half), io.ErrShortWrite},
		{ReplaceUnsynced(path, half), io.ErrShortWrite},
		{Replace(path+"b", half), io.ErrShortWrite},
		{Create(path+"b", half), io.ErrShortWrite},
		{Create(path, Bytes(nil)), fs.ErrExist},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
	text, _ := os.ReadFile(path)
	if entries, _ := os.ReadDir(folder); string(text) != "old" || len(entries) != 1 {
		t.Errorf("got %q and the files %v", text, entries)
	}
}

func TestLinksAndPermissionsStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has other permissions")
	}
	path, link := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "link")
	check(t, errors.Join(os.WriteFile(path, nil, 0o600), os.Chmod(path, 0o660), os.Symlink(path, link)))
	check(t, Replace(link, Bytes([]byte("new"))))
	info, err := os.Stat(path)
	check(t, err)
	if text, _ := os.ReadFile(path); string(text) != "new" || info.Mode().Perm() != 0o660 {
		t.Errorf("got %q with the mode %v", text, info.Mode())
	}
}
