package study

import (
	"context"

	"github.com/bolab-project/bolab/study/store"
)

// Copied describes a copy of a study.
type Copied struct {
	// Location is where the copy is.
	Location store.Location
	// Running counts those of the Trials that runs held, whose results will go to the original alone.
	Trials, Running int
	// Folder is where the copy looks for its trials' folders, if the original looks elsewhere.
	Folder string
}

// Copy writes the study as it is at one moment to another store, which must have nothing
// in it. It copies all or nothing, and leaves out only the leases of runs.
func (s *Study) Copy(ctx context.Context, to store.Location) (Copied, error) {
	to, err := place(s.Spec, to)
	if err != nil {
		return Copied{}, err
	}
	var whole store.Snapshot
	if s.Exists() {
		if whole, err = s.store.Read(ctx, 0); err != nil {
			return Copied{}, err
		}
	}
	if whole.Revision == 0 {
		return Copied{}, refuse("there is nothing to copy, as there is no study in %s; if it is in another store, use --store", s.Location)
	}
	if to.IsShared() {
		whole.Header = s.identity.sign(whole.Header)
	}
	target, err := openStore(ctx, to, true)
	if err != nil {
		return Copied{}, err
	}
	defer target.Close()
	err = target.Write(ctx, 0, func(found store.Snapshot) (store.Change, error) {
		if found.Revision > 0 {
			return store.Change{}, refuse("%s already holds a study, which a copy never overwrites; choose another file, or another name with ?study=NAME", to)
		}
		return store.Change{Header: &whole.Header, Trials: whole.Trials, Versions: whole.Versions}, nil
	})
	return s.describeCopy(to, whole.Trials), err
}

func (s *Study) describeCopy(to store.Location, trials []store.Trial) Copied {
	copied := Copied{Location: to, Trials: len(trials)}
	for _, t := range trials {
		if (Trial{Trial: t}).isOwned() {
			copied.Running++
		}
	}
	if folder := trialsFolder(s.Spec, to); !samePath(folder, s.Folder()) {
		copied.Folder = folder
	}
	return copied
}
