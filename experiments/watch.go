package experiments

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/sourcecode"
	"github.com/bolab-project/bolab/plugins/host"
)

// Limits on the look at a problem's files.
const (
	mostWatched = 2000
	// mostHashed is the size above which a file is known by its size and time.
	mostHashed = 256 << 10
)

// watched holds a stamp for each file that a problem's plugin or command may read, by its path from the experiment's folder.
type watched map[string]string

// watcher looks at the files around an experiment's problems, at one moment.
type watcher struct {
	dir string
	// known holds the files and folders whose edits show in the runs' IDs, or concern no problem.
	known []string
	roots map[string]watched
}

func (e *Experiment) newWatcher() *watcher {
	w := &watcher{dir: absolute(e.dir), known: []string{absolute(e.path)}, roots: map[string]watched{}}
	for _, p := range e.problems {
		file := absolute(p.file)
		w.known = append(w.known, file, strings.TrimSuffix(file, filepath.Ext(file))+".db") // a study's own store
	}
	for _, m := range e.methods {
		for _, spec := range m.specs {
			for _, c := range []*host.Spec{spec.Surrogate, spec.Acquisition, spec.Optimizer} {
				if c != nil {
					w.known = append(w.known, c.Path)
				}
			}
		}
	}
	return w
}

func absolute(path string) string {
	whole, _ := filepath.Abs(path) // without a working folder there is nothing to watch
	return whole
}

// look returns the state of a problem's files.
func (w *watcher) look(p *problem) watched {
	all := watched{}
	for _, root := range p.reads {
		if root = absolute(root); w.roots[root] == nil {
			w.roots[root] = w.walk(root)
		}
		maps.Copy(all, w.roots[root])
	}
	return all
}

// walk takes the nearest files first, so that a large data set does not crowd out the code beside it.
func (w *watcher) walk(root string) watched {
	files := watched{}
	for queue, seen := []string{root}, 0; len(queue) > 0 && seen < mostWatched; queue, seen = queue[1:], seen+1 {
		path := queue[0]
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.Mode().IsRegular():
			name, err := filepath.Rel(w.dir, path)
			if err != nil {
				name = path
			}
			files[filepath.ToSlash(name)] = stamp(path, info)
		case info.IsDir():
			entries, _ := os.ReadDir(path)
			if path != root && slices.ContainsFunc(entries, marksOtherFolder) {
				continue
			}
			for _, entry := range entries {
				if inner := filepath.Join(path, entry.Name()); mayBeInput(entry.Name()) && !slices.Contains(w.known, inner) {
					queue = append(queue, inner)
				}
			}
		}
	}
	return files
}

// marksOtherFolder reports whether an entry shows that its folder holds results or a Python environment.
func marksOtherFolder(entry fs.DirEntry) bool {
	return slices.Contains([]string{results.LockFile, "pyvenv.cfg", "conda-meta"}, entry.Name())
}

func mayBeInput(name string) bool {
	return name[0] != '.' && name != "__pycache__" && !slices.Contains([]string{".log", ".out", ".md", ".trials"}, filepath.Ext(name))
}

func isSource(name string) bool {
	return slices.Contains(strings.Fields(".py .go .r .jl .sh .js .m .c .cpp .h .rs .java"), strings.ToLower(filepath.Ext(name)))
}

func stamp(path string, info fs.FileInfo) string {
	if info.Size() <= mostHashed {
		if digest, err := sourcecode.DigestFile(path); err == nil {
			return digest[:20]
		}
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano())
}

// changedSince returns the files whose stamps were others. A new file is none of them, as no earlier run has read it.
func (files watched) changedSince(earlier results.Stamps) (names []string) {
	for name, now := range files {
		if was, known := earlier[results.StampKey(name)]; known && was != now {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (files watched) stamps() results.Stamps {
	stamps := results.Stamps{}
	for name, stamp := range files {
		stamps[results.StampKey(name)] = stamp
	}
	return stamps
}

// forgetOutputs stops watching the files that have changed while runs were made, which the problems have most likely written.
// Source code stays, so that the next bench notices an edit in the middle of this one.
func (r Runner) forgetOutputs(e *Experiment, lock results.Lock) error {
	w := e.newWatcher()
	for p, ids := range e.external(lock) {
		files := w.look(p)
		for _, id := range ids {
			stamps := r.Folder.ReadStamps(id)
			for _, name := range slices.DeleteFunc(files.changedSince(stamps), isSource) {
				delete(stamps, results.StampKey(name))
			}
			if err := r.Folder.WriteStamps(id, stamps); err != nil {
				return err
			}
		}
	}
	return nil
}
