package service

import (
	"context"
	"fmt"
	"io/fs"
	"log"
	"net/http"
	"os"
	"sync"

	"github.com/bolab-project/bolab/internal/yamlfile"
)

// library keeps the studies that were used last open, and opens one afresh when its file or its store has been replaced.
type library struct {
	folder
	log *log.Logger

	mu    sync.Mutex
	open  map[string]*loan
	clock int64
	// trials is the sum over the loans that have not been closed.
	trials int
}

// loan is one version of a study's file, and who is using it. The library's mutex guards all but load.
type loan struct {
	file fs.FileInfo
	load func() (*served, error)
	// users counts the requests, and the library itself while it has the loan among its open ones.
	users    int
	lastUsed int64
	trials   int
}

func newLibrary(config Config, log *log.Logger) *library {
	return &library{folder: folder{config: config, named: map[string]string{}}, log: log, open: map[string]*loan{}}
}

// addFiles opens the operator's files, which then stay open.
func (l *library) addFiles(ctx context.Context) error {
	for _, path := range l.config.Files {
		name := nameOf(path)
		if other, _, err := l.find(name); err == nil && !sameFile(path, other) {
			return &yamlfile.Error{File: path, Err: fmt.Errorf("%s is served as %q already; rename one of them", other, name)}
		}
		l.named[name] = path
		if err := l.use(ctx, name, func(*served) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// use does some work on a study, which stays open meanwhile.
func (l *library) use(ctx context.Context, name string, work func(*served) error) error {
	borrowed, err := l.borrow(ctx, name)
	if err != nil {
		return err
	}
	defer l.giveBack(borrowed)
	s, err := borrowed.load()
	if err != nil {
		l.forget(name)
		return err
	}
	if s.storeHasGone() {
		l.forget(name)
		return l.use(ctx, name, work)
	}
	err = work(s)
	s.noteStore()
	l.weigh(borrowed, s.Len())
	return err
}

func (l *library) borrow(ctx context.Context, name string) (*loan, error) {
	path, file, err := l.find(name)
	if err != nil {
		l.forget(name)
		return nil, err
	}
	var replaced *loan
	defer func() { l.giveBack(replaced) }() // once the mutex is free
	l.mu.Lock()
	defer l.mu.Unlock()
	current := l.open[name]
	if current == nil || file != nil && !sameVersion(file, current.file) {
		if replaced = current; current == nil {
			if replaced, err = l.makeRoom(name); err != nil {
				return nil, err
			}
		}
		current = &loan{file: file, users: 1, load: sync.OnceValues(func() (*served, error) { return l.load(ctx, name, path) })}
		l.open[name] = current
	}
	l.clock++
	current.users, current.lastUsed = current.users+1, l.clock
	return current, nil
}

func sameVersion(a, b fs.FileInfo) bool {
	return b != nil && os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// makeRoom takes a study out if there is a need, and returns its loan.
func (l *library) makeRoom(newcomer string) (*loan, error) {
	if l.named[newcomer] != "" || len(l.open) < l.config.MaxOpen+len(l.named) {
		return nil, nil
	}
	if oldest := l.takeOldest(); oldest != nil {
		return oldest, nil
	}
	return nil, refuse(http.StatusServiceUnavailable, "the service is busy with as many studies as its --max-open allows")
}

// takeOldest takes out the idle study of the folder that was used least recently, and returns its loan or nil.
func (l *library) takeOldest() (oldest *loan) {
	var leaving string
	for name, other := range l.open {
		if other.users == 1 && l.named[name] == "" && (oldest == nil || other.lastUsed < oldest.lastUsed) {
			leaving, oldest = name, other
		}
	}
	if oldest != nil {
		delete(l.open, leaving)
	}
	return oldest
}

// weigh notes how many trials a study that is in use has in memory, and closes idle ones while there are too many in all.
func (l *library) weigh(borrowed *loan, trials int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.trials, borrowed.trials = l.trials+trials-borrowed.trials, trials
	for l.trials > l.config.MaxTrials {
		oldest := l.takeOldest()
		if oldest == nil {
			return
		}
		l.mu.Unlock()
		l.giveBack(oldest)
		l.mu.Lock()
	}
}

// forget has the next use of a study open it afresh.
func (l *library) forget(name string) {
	l.mu.Lock()
	old := l.open[name]
	delete(l.open, name)
	l.mu.Unlock()
	l.giveBack(old)
}

// giveBack ends one use of a loan, unless that is nil, and closes its study after the last.
func (l *library) giveBack(borrowed *loan) {
	if borrowed == nil {
		return
	}
	l.mu.Lock()
	borrowed.users--
	unused := borrowed.users == 0
	if unused {
		l.trials -= borrowed.trials
	}
	l.mu.Unlock()
	if !unused {
		return
	}
	if s, err := borrowed.load(); err == nil {
		if err := s.close(); err != nil {
			l.log.Printf("closing %q: %v", s.name, err)
		}
	}
}

// close closes a library that is idle.
func (l *library) close() {
	for name := range l.open {
		l.forget(name)
	}
}
