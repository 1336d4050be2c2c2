package study

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/internal/process"
	"github.com/bolab-project/bolab/study/store"
)

// Owner is a run that holds trials, for as long as it keeps renewing its lease.
type Owner struct {
	id, process string
	term        time.Duration
	// command is the mark of the command that it runs, if it runs one.
	command string
	// adopted holds the names of the earlier runs whose leases it has taken over. The study's mutex guards it.
	adopted []string
}

// NewOwner returns an owner for this process, whose lease lasts for term after each renewal.
func NewOwner(term time.Duration) *Owner {
	return &Owner{id: strings.ToLower(rand.Text()[:12]), process: process.Self(), term: term}
}

func (o *Owner) name() string {
	if o == nil {
		return ""
	}
	return o.id
}

// names returns those of all the leases that o holds.
func (o *Owner) names() []string {
	if o == nil {
		return nil
	}
	return append([]string{o.id}, o.adopted...)
}

func (o *Owner) renew(d *draft) {
	now := d.ledger.now
	for _, name := range o.names() {
		d.leases = append(d.leases, store.Lease{Owner: name, Process: o.process, Renewed: now, Expires: now.Add(o.term)})
	}
}

// Renew extends an owner's lease.
func (s *Study) Renew(ctx context.Context, owner *Owner) error {
	return s.write(ctx, func(d *draft) error {
		owner.renew(d)
		return nil
	})
}

// Release ends an owner's lease. Any trial that it still holds is then lost, unless it is a Slurm job.
func (s *Study) Release(ctx context.Context, owner *Owner) error {
	return s.write(ctx, func(d *draft) error {
		d.released = owner.names()
		return nil
	})
}

// Unconfirmed returns the trials of runs on other machines that have shown no
// sign of life since a time. They may yet turn out to be lost.
func (s *Study) Unconfirmed(since time.Time) []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(s.ledger.listed(s.ledger.owned), func(t Trial) bool {
		lease, held := s.ledger.lease(t.Owner)
		return !held || lease.Renewed.After(since.Add(s.ledger.skew)) || process.Check(lease.Process) != process.Unknown
	})
}

// Job returns the job that runs a trial.
func (s *Study) Job(t Trial) command.Job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.job(t)
}

func (s *Study) job(t Trial) command.Job {
	own := s.folder(t)
	job := command.Job{Setting: t.Setting, Trial: t.Number, Dir: own.Dir, Tag: own.Tag, Done: s.ledger.done(t)}
	for job.Done > 0 && t.Continues > 0 {
		t = s.ledger.trial(t.Continues)
		job.Earlier = append(job.Earlier, s.folder(t))
	}
	return job
}

// folder returns a trial's own folder. No other study's trial of that number has the same owner.
func (s *Study) folder(t Trial) command.Folder {
	return command.Folder{Dir: filepath.Join(s.Folder(), strconv.Itoa(t.Number)), Tag: "-" + t.Owner}
}

func (l *ledger) lease(owner string) (store.Lease, bool) {
	i := slices.IndexFunc(l.leases, func(lease store.Lease) bool { return lease.Owner == owner })
	if i < 0 {
		return store.Lease{}, false
	}
	return l.leases[i], true
}

// sweep reads the store, and settles the trials of runs that have died.
func (s *Study) sweep(ctx context.Context, self *Owner) (reaped []Trial, err error) {
	if err := s.read(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	look := s.ledger.newDraft()
	s.reap(look, self)
	s.mu.Unlock()
	if len(look.trials)+len(look.released) == 0 {
		return nil, nil
	}
	err = s.write(ctx, func(d *draft) error {
		s.reap(d, self)
		reaped = d.trials
		return nil
	})
	if err != nil {
		return nil, err
	}
	return reaped, nil
}

const ownerEnded = "its run ended before it did"

// orphans returns the trials of runs other than self that have died. It also says, by owner, why each lease that has lapsed has.
func (l *ledger) orphans(self *Owner) (orphans []Trial, lapsed map[string]string) {
	alive, lapsed := map[string]bool{}, map[string]string{}
	for _, name := range self.names() {
		alive[name] = true
	}
	for _, lease := range l.leases {
		switch {
		case alive[lease.Owner]:
		case process.Check(lease.Process) == process.Dead:
			lapsed[lease.Owner] = ownerEnded
		case l.now.After(lease.Expires):
			lapsed[lease.Owner] = fmt.Sprintf("its run was silent for %v", l.now.Sub(lease.Renewed).Round(time.Second))
		default:
			alive[lease.Owner] = true
		}
	}
	return slices.DeleteFunc(l.listed(l.owned), func(t Trial) bool { return alive[t.Owner] || t.Setting == nil }), lapsed
}

// reap drafts the end of every lease but self's that has lapsed, and of its trials.
func (s *Study) reap(d *draft, self *Owner) {
	orphans, lapsed := d.ledger.orphans(self)
	d.released = slices.Sorted(maps.Keys(lapsed))
	for _, t := range orphans {
		if t.IsJob() {
			s.collect(d, t)
			continue
		}
		t.State, t.Note = store.Lost, cmp.Or(lapsed[t.Owner], ownerEnded)
		if s.Spec.Command != nil {
			if values := s.Spec.Command.Recover(s.job(t)); values != nil {
				t.State, t.Outcomes, t.Note = store.Complete, values, "recovered from its folder"
			}
		}
		d.put(t)
	}
}

// awaitTurn takes the turn at choosing trials, and tells the user of a long wait, once.
func (s *Study) awaitTurn(ctx context.Context) (release func(), err error) {
	defer time.AfterFunc(store.Noticeable, func() {
		s.waitRemark.Do(func() {
			s.Location.Say("waiting for another run or ask to finish choosing trials of this study; if that one falls silent, the wait ends within 20s")
		})
	}).Stop()
	return s.store.TakeTurn(ctx)
}
