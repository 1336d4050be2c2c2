package study

import (
	"maps"
	"time"

	"github.com/bolab-project/bolab/study/store"
)

// draft collects the changes of one write. Its ledger shows the store without them.
type draft struct {
	ledger *ledger
	header store.Header
	// newHeader reports that header is worth a write by itself.
	newHeader bool
	trials    []Trial
	versions  []store.Version
	leases    []store.Lease
	released  []string
	// added and placed count the numbers and places that the draft has given out.
	added, placed int
}

func (l *ledger) newDraft() *draft { return &draft{ledger: l, header: l.header} }

// add gives a new trial its number, and a place unless it has inherited one.
func (d *draft) add(t Trial) Trial {
	d.added++
	t.Number = d.ledger.len() + d.added
	return d.put(t)
}

// put stores a trial, once in a draft. One that has passed its place on gets another if it has a result after all.
func (d *draft) put(t Trial) Trial {
	if t.Place == 0 && t.State != store.Lost && t.State != store.Retracted {
		d.placed++
		t.Place = len(d.ledger.places) + d.placed
	}
	if t.isOpen() {
		t.Ended = time.Time{}
	} else if t.Ended.IsZero() {
		t.Ended = d.ledger.now
	}
	d.trials = append(d.trials, t)
	return t
}

// revise is like put for a stored trial, and keeps whatever it overwrites as a version.
func (d *draft) revise(t Trial) Trial {
	old := d.ledger.trial(t.Number)
	if !old.isOpen() || t.State == store.Retracted || old.Setting.Key() != t.Setting.Key() {
		d.versions = append(d.versions, store.Version{Trial: old.Number, Content: old.stored(d.ledger.spec.Space).Content, Until: d.ledger.now})
	}
	return d.put(t)
}

// recordGoals notes which way each objective goes, until a result has settled it.
func (d *draft) recordGoals() {
	for _, objective := range d.ledger.spec.Objectives {
		if stored := d.header.Goals[objective.Name]; stored == "" || stored != goalOf(objective) && d.ledger.complete == 0 {
			goals := map[string]string{}
			maps.Copy(goals, d.header.Goals)
			goals[objective.Name] = goalOf(objective)
			d.header.Goals, d.newHeader = goals, true
		}
	}
}

// change returns what the draft stores, for a file with the given mark.
func (d *draft) change(file string) store.Change {
	change := store.Change{Trials: make([]store.Trial, len(d.trials)), Versions: d.versions, Leases: d.leases, Released: d.released}
	for i, t := range d.trials {
		change.Trials[i] = t.stored(d.ledger.spec.Space)
	}
	if len(d.trials) > 0 {
		d.recordGoals()
	}
	if d.newHeader || !change.IsEmpty() {
		d.header.Totals, change.Header = d.totals(file), &d.header
	}
	return change
}
