package study

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// ledger is this process's copy of the store. It keeps its totals up to date
// trial by trial, so that a step of a long study costs no more than one of a short study.
type ledger struct {
	spec     *spec.Study
	reader   *reader
	revision int64
	// now is the time of the last look by the store's clock, which was then ahead of ours by skew.
	now    time.Time
	skew   time.Duration
	header store.Header
	leases []store.Lease
	// trials is in the order of their numbers, and places holds the number at each place.
	trials   []Trial
	places   []int
	versions map[int][]store.Version
	keys     keySet
	// unread counts those that are missing from trials. It is 0 but in a [Recorder]'s write.
	unread int

	// moved lists the places whose trials have changed since the method last looked.
	moved []int
	// misfits holds the reason why the file would misread a trial, by number.
	misfits map[int]*difference
	// waiting holds the numbers of trials to hand out, and owned of those that runs hold.
	waiting, owned            map[int]bool
	spent, complete, feasible int
	// started counts the trials that have ever been handed out.
	started  int
	front    front
	drought  drought
	spending spending
}

func newLedger(file *spec.Study) ledger {
	return ledger{
		spec: file, reader: newReader(file), versions: map[int][]store.Version{}, keys: keySet{},
		misfits: map[int]*difference{}, waiting: map[int]bool{}, owned: map[int]bool{},
	}
}

// absorb takes in what others have written.
func (l *ledger) absorb(snapshot store.Snapshot) error {
	l.trials = slices.Grow(l.trials, len(snapshot.Trials))
	if len(snapshot.Trials) > mostAdmissions {
		l.front.known = false
	}
	placed := len(l.places)
	for _, stored := range snapshot.Trials {
		if stored.Number < 1 || stored.Number > l.len()+1 {
			return fmt.Errorf("the store is damaged: it lacks trial %d", l.len()+1)
		}
		if stored.Continues < 0 || stored.Continues >= stored.Number {
			return fmt.Errorf("the store is damaged: trial %d continues trial %d", stored.Number, stored.Continues)
		}
		t, why, err := l.reader.read(stored)
		if err != nil {
			return err
		}
		if l.put(t); why != nil && t.State != store.Lost && t.State != store.Retracted {
			l.misfits[t.Number] = why
		}
	}
	if slices.Contains(l.places[placed:], 0) {
		return errors.New("the store is damaged: some of its trials have been deleted")
	}
	l.remember(snapshot.Versions)
	l.skew = time.Until(snapshot.Now)
	l.revision, l.now, l.header, l.leases = snapshot.Revision, snapshot.Now, snapshot.Header, snapshot.Leases
	return nil
}

// adopt takes in what this process has written.
func (l *ledger) adopt(d *draft) {
	l.trials = slices.Grow(l.trials, d.added)
	for _, t := range d.trials {
		l.put(t)
	}
	l.remember(d.versions)
	l.header = d.header
	l.leases = append(slices.DeleteFunc(l.leases, func(lease store.Lease) bool {
		return slices.Contains(d.released, lease.Owner) || slices.ContainsFunc(d.leases, func(own store.Lease) bool { return own.Owner == lease.Owner })
	}), d.leases...)
}

func (l *ledger) remember(versions []store.Version) {
	for _, v := range versions {
		l.versions[v.Trial] = append(l.versions[v.Trial], v)
	}
}

func (l *ledger) put(t Trial) {
	var old Trial
	if i, held := l.index(t.Number); held {
		old, l.trials[i] = l.trials[i], t
	} else {
		l.trials = append(l.trials, t)
	}
	l.count(old, -1)
	l.count(t, 1)
	delete(l.misfits, t.Number)
	mark(l.waiting, t.Number, t.IsQueued() || l.needsRerun(t))
	mark(l.owned, t.Number, t.isOwned())
	l.keys.note(t)
	l.drought.note(l, t, l.front.note(l.spec, old, t))
	l.spending.note(l, old, t)
	if t.Place > 0 {
		l.places = append(l.places, make([]int, max(t.Place-len(l.places), 0))...)
		l.places[t.Place-1] = t.Number
		l.moved = append(l.moved, t.Place)
	}
}

func (l *ledger) count(t Trial, change int) {
	if t.isSpent() {
		l.spent += change
	}
	if t.State == store.Complete {
		l.complete += change
	}
	if t.IsFeasible(l.spec) {
		l.feasible += change
	}
	if !t.Started.IsZero() {
		l.started += change
	}
}

func mark(set map[int]bool, number int, member bool) {
	if member {
		set[number] = true
	} else {
		delete(set, number)
	}
}

// needsRerun reports whether t was lost, and the file has not since ruled its setting out.
func (l *ledger) needsRerun(t Trial) bool {
	return t.State == store.Lost && t.Rerun == 0 && t.Setting != nil && (t.Origin != store.Suggested || l.spec.Objection(t.Setting) == "")
}

// len returns the number of the last trial.
func (l *ledger) len() int { return l.unread + len(l.trials) }

// index returns where in trials the one with a number is, if it is there.
func (l *ledger) index(number int) (int, bool) {
	if l.unread == 0 {
		return number - 1, number >= 1 && number <= len(l.trials)
	}
	return slices.BinarySearchFunc(l.trials, number, byNumber)
}

// find returns the trial with a number, if there is one and it has been read.
func (l *ledger) find(number int) (Trial, bool) {
	if i, held := l.index(number); held {
		return l.trials[i], true
	}
	return Trial{}, false
}

// trial is like find for one that is known to be there.
func (l *ledger) trial(number int) Trial {
	t, held := l.find(number)
	if !held {
		panic(fmt.Sprint("there is no trial ", number))
	}
	return t
}

// listed returns the trials whose numbers are in a set, in order.
func (l *ledger) listed(set map[int]bool) []Trial {
	var trials []Trial
	for _, number := range slices.Sorted(maps.Keys(set)) {
		trials = append(trials, l.trial(number))
	}
	return trials
}

func (l *ledger) history(number int) []Trial {
	var earlier []Trial
	for _, v := range l.versions[number] {
		stored := store.Trial{Number: number, Content: v.Content, Continues: l.trial(number).Continues, Ended: v.Until}
		t, _, err := l.reader.read(stored)
		if err != nil {
			t = Trial{Trial: stored} // its result is still worth showing
		}
		earlier = append(earlier, t)
	}
	return earlier
}

// atPlace returns the trial at a place as the method is to see it.
func (l *ledger) atPlace(place int) loop.Trial {
	t := l.trial(l.places[place-1])
	trial := loop.Trial{Setting: t.Setting, Status: core.Withdrawn}
	switch {
	case t.Setting == nil:
		trial.Setting = l.spec.Space.Decode(make([]float64, l.spec.Space.Dim()))
	case t.State == store.Complete:
		trial = l.spec.Measured(t.Setting, t.Outcomes)
	case t.State == store.Failed:
		trial.Status, trial.Cost = core.Failed, l.spec.Outcomes.Cost(t.Outcomes)
	case t.State == store.Pending || l.waiting[t.Number]:
		trial.Status = core.Pending
	}
	trial.Suggested = t.Origin == store.Suggested && t.Rerun == 0
	return trial
}
