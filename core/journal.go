package core

import "slices"

// Journal notes which trials of a run are changed in place, so that a reader
// need not compare them all. The zero Journal is empty.
type Journal struct{ changed []int }

// Note records a change to a trial.
func (j *Journal) Note(trial int) { j.changed = append(j.changed, trial) }

// Bookmark is how far a reader has followed a run. The zero Bookmark has read nothing.
type Bookmark struct {
	journal         *Journal
	changes, trials int
}

// Advance moves b to the end of h, and returns in order the trials that were changed or
// added on the way. If h does not follow from where b was, it returns them all, and false.
func (b *Bookmark) Advance(h History) (trials []int, follows bool) {
	follows = h.Journal != nil && h.Journal == b.journal && b.trials <= len(h.Records)
	if follows {
		trials = slices.Clone(h.Journal.changed[b.changes:])
	} else {
		*b = Bookmark{journal: h.Journal}
	}
	for ; b.trials < len(h.Records); b.trials++ {
		trials = append(trials, b.trials)
	}
	if h.Journal != nil {
		b.changes = len(h.Journal.changed)
	}
	slices.Sort(trials)
	return slices.Compact(trials), follows
}
