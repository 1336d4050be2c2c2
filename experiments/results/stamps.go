package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Stamps holds the state of the files that a series' problem may read. Their
// names are hashed, as a results folder is made for sharing.
type Stamps map[string]string

// StampKey returns the key of a file in [Stamps].
func StampKey(name string) string { return hash(name) }

func stampsFile(id string) string { return filepath.Join(runsFolder, id+".stamps") }

// ReadStamps returns a series' stamps, or none if the folder lacks them.
func (f Folder) ReadStamps(id string) (stamps Stamps) {
	text, _ := os.ReadFile(f.Path(stampsFile(id)))
	_ = json.Unmarshal(text, &stamps)
	return stamps
}

// WriteStamps stores a series' stamps.
func (f Folder) WriteStamps(id string, stamps Stamps) error {
	return f.Write(stampsFile(id), func(w io.Writer) error { return json.NewEncoder(w).Encode(stamps) })
}

// SetAside renames the folder of a series' runs, so that they are kept but no longer count.
func (f Folder) SetAside(id string) error {
	path := f.Path(runsFolder, id)
	err := os.Rename(path, fmt.Sprintf("%s.old-%d", path, time.Now().UnixMilli()))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, f.RemoveViews())
}
