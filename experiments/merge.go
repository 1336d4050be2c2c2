package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/bolab-project/bolab/experiments/results"
)

// ErrMismatch is wrapped by the error for results folders that cannot be merged.
var ErrMismatch = errors.New("cannot be merged")

// Merge copies the runs of some results folders into the runner's, which may be
// one of them, and writes its tables. All must have one experiment and one build.
func (r Runner) Merge(ctx context.Context, sources []results.Folder) (*results.Results, error) {
	lock, err := commonLock(sources)
	if err != nil {
		return nil, err
	}
	own, err := r.Folder.ReadLock()
	if err != nil {
		return nil, err
	}
	if own == nil {
		err = r.inherit(sources[0], lock)
	} else {
		lock, err = commonLock([]results.Folder{r.Folder, sources[0]})
	}
	for _, source := range sources {
		if err == nil && source != r.Folder {
			err = r.copyRuns(ctx, source, lock)
		}
	}
	if err != nil {
		return nil, err
	}
	return r.publish(ctx, lock, (*results.Results).CheckNoneLost)
}

// commonLock returns the lock of the first folder, if the others' agree with it.
func commonLock(folders []results.Folder) (first results.Lock, err error) {
	for i, folder := range folders {
		lock, err := folder.ReadLock()
		switch {
		case err != nil:
			return first, err
		case lock == nil:
			return first, fmt.Errorf("%s %w: it is empty or does not exist", folder, results.ErrForeign)
		case i == 0:
			first = *lock
		}
		if differences := first.Differences(*lock); len(differences) > 0 {
			return first, fmt.Errorf("%s and %s %w, as they differ in %s", folders[0], folder, ErrMismatch, strings.Join(differences, "; "))
		}
	}
	return first, nil
}

// inherit gives the runner's empty folder the experiment of another.
func (r Runner) inherit(source results.Folder, lock results.Lock) error {
	file, err := relativePath(string(r.Folder), resolve(string(source), filepath.FromSlash(lock.File)))
	lock.File = filepath.ToSlash(file)
	if err := cmp.Or(err, r.Folder.WriteLock(lock, nil)); err != nil {
		return err
	}
	text, err := os.ReadFile(source.Path(results.SourceFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return r.Folder.WriteBytes(results.SourceFile, text)
}

// copyRuns copies those of a folder's runs that the runner's lacks, or has only as failures.
func (r Runner) copyRuns(ctx context.Context, source results.Folder, lock results.Lock) error {
	for _, series := range lock.Series {
		for k := 0; k < lock.Seeds.Count && ctx.Err() == nil; k++ {
			key := runKey{series.ID, lock.Seeds.From + k}
			switch run, err := source.ReadRun(key.ID, key.Seed); {
			case errors.Is(err, fs.ErrNotExist):
			case err != nil:
				r.say("%v; it is left out.", err)
			case !key.isStored(r.Folder):
				if err := r.Folder.WriteRun(run); err != nil {
					return err
				}
			}
		}
	}
	return ctx.Err()
}
