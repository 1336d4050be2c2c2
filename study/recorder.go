package study

import (
	"context"
	"errors"

	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
)

// Recorder takes results for a study. It reads only the trials that it changes, unless the file
// differs from that of the last write, so its work does not grow with the study. It serves one goroutine.
type Recorder struct {
	study *Study
	// totals are those after the last write, while the study is unread.
	totals store.Totals
	isRead bool
}

// errUnread has a write done again once the whole study has been read.
var errUnread = errors.New("the write needs a trial that has not been read")

// OpenRecorder is like [Open], but leaves it to each write to refuse a file that does not suit the store.
func OpenRecorder(ctx context.Context, file *spec.Study, where store.Location) (*Recorder, error) {
	s, err := openUnread(ctx, file, where)
	if err != nil {
		return nil, err
	}
	return &Recorder{study: s}, nil
}

// Close closes the store.
func (r *Recorder) Close() error { return r.study.Close() }

// Tell is [Study.Tell].
func (r *Recorder) Tell(ctx context.Context, number int, report Report, amend bool) (Trial, bool, error) {
	return r.study.tell(ctx, r.write, number, report, amend)
}

// Retract is [Study.Retract].
func (r *Recorder) Retract(ctx context.Context, numbers []int, note string) error {
	return r.study.retract(ctx, r.write, numbers, note)
}

// Add is [Study.Add].
func (r *Recorder) Add(ctx context.Context, report Report) (Trial, error) {
	if report.Key != 0 {
		return r.study.add(ctx, r.writeWhole, report) // any trial may have the key
	}
	return r.study.add(ctx, r.write, report)
}

// SawFeasible reports whether the last write is known to have left the study with a feasible result.
func (r *Recorder) SawFeasible() bool {
	if r.isRead {
		return r.study.HasFeasible()
	}
	return r.totals.Feasible > 0
}

// Study reads the whole study, which must exist. It is closed with the recorder.
func (r *Recorder) Study(ctx context.Context) (*Study, error) {
	err := r.study.read(ctx)
	r.isRead = err == nil
	return r.study, err
}

// write is a [writer].
func (r *Recorder) write(ctx context.Context, numbers []int, edit func(*draft) error) error {
	s := r.study
	if err := s.connect(ctx, true); err != nil {
		return err
	}
	err := s.store.WriteFew(ctx, numbers, func(snapshot store.Snapshot) (store.Change, error) {
		l, err := s.partialLedger(snapshot)
		if err != nil {
			return store.Change{}, err
		}
		d := l.newDraft()
		change, err := s.compose(d, edit)
		r.totals, r.isRead = d.header.Totals, false
		return change, err
	})
	if !errors.Is(err, errUnread) {
		return err
	}
	return r.writeWhole(ctx, numbers, edit)
}

// writeWhole is a [writer] that reads every trial.
func (r *Recorder) writeWhole(ctx context.Context, _ []int, edit func(*draft) error) error {
	if err := r.study.connect(ctx, true); err != nil {
		return err
	}
	if _, err := r.Study(ctx); err != nil {
		return err
	}
	return r.study.write(ctx, edit)
}

// partialLedger returns one that has the stored totals and the snapshot's few trials, which is
// enough for a draft that changes those or adds others. It fails with errUnread unless the totals hold.
func (s *Study) partialLedger(snapshot store.Snapshot) (*ledger, error) {
	totals := snapshot.Header.Totals
	if totals.Revision != snapshot.Revision || totals.File != s.identity.reading() {
		return nil, errUnread
	}
	if err := s.identity.check(snapshot.Header, s.Location); err != nil {
		return nil, err
	}
	l := &ledger{
		spec: s.Spec, revision: snapshot.Revision, now: snapshot.Now, header: snapshot.Header,
		unread: totals.Trials - len(snapshot.Trials), places: make([]int, totals.Places), complete: totals.Complete, feasible: totals.Feasible,
	}
	for _, stored := range snapshot.Trials {
		t, _, err := s.ledger.reader.read(stored)
		if err != nil {
			return nil, err
		}
		l.trials = append(l.trials, t)
	}
	return l, l.misfit(s.Location.String())
}

// totals returns those that the draft will leave, or none if the file with the given mark misreads a trial.
func (d *draft) totals(file string) store.Totals {
	l := d.ledger
	if len(l.misfits) > 0 {
		return store.Totals{}
	}
	after := ledger{spec: l.spec, complete: l.complete, feasible: l.feasible}
	for _, t := range d.trials {
		old, _ := l.find(t.Number)
		after.count(old, -1)
		after.count(t, 1)
	}
	return store.Totals{
		Revision: l.revision + 1, File: file, Trials: l.len() + d.added, Places: len(l.places) + d.placed,
		Complete: after.complete, Feasible: after.feasible,
	}
}
