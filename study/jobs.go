package study

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/store"
)

// jobOwner starts the name of an owner whose trials are Slurm jobs. They outlive
// it, so they are not lost with its lease, but wait for another run to adopt them.
const jobOwner = "bolab-"

// NewJobOwner is like [NewOwner], for a run that makes its trials Slurm jobs.
func NewJobOwner(term time.Duration) *Owner {
	o := NewOwner(term)
	o.id = jobOwner + o.id
	return o
}

// IsJob reports whether the trial was handed out to be a Slurm job.
func (t Trial) IsJob() bool { return strings.HasPrefix(t.Owner, jobOwner) }

// SlurmJob returns a trial's job. It follows from what is stored before the job is submitted.
func (s *Study) SlurmJob(t Trial) slurm.Job {
	// This fails only without a working folder, and then so does every use of the path.
	folder, _ := filepath.Abs(s.Folder())
	return slurm.Job(filepath.Join(folder, "slurm", fmt.Sprint(t.Owner, "-", t.Number)))
}

// Unattended returns the jobs that no run is following.
func (s *Study) Unattended() []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.unattended(nil)
}

func (l *ledger) unattended(self *Owner) []Trial {
	orphans, _ := l.orphans(self)
	return slices.DeleteFunc(orphans, func(t Trial) bool { return !t.IsJob() })
}

// Adopt gives an owner the unattended jobs, by way of the leases under which they were handed out, and returns them.
func (s *Study) Adopt(ctx context.Context, owner *Owner) (trials []Trial, err error) {
	if s.Tally().Running == 0 {
		return nil, nil // there may not even be a store
	}
	if err := s.read(ctx); err != nil || len(s.Unattended()) == 0 {
		return nil, err
	}
	var heir Owner
	err = s.write(ctx, func(d *draft) error {
		heir, trials = *owner, d.ledger.unattended(owner)
		for _, t := range trials {
			if !slices.Contains(heir.adopted, t.Owner) {
				heir.adopted = append(heir.adopted, t.Owner)
			}
		}
		heir.renew(d)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	owner.adopted = heir.adopted
	return trials, nil
}

// collect drafts the result of an unattended job, if it has left one. Any other end is for a run to judge.
func (s *Study) collect(d *draft, t Trial) {
	var answer command.Answer
	if s.SlurmJob(t).ReadAnswer(&answer) == nil && !answer.Doubtful && answer.Flaw == "" && s.Spec.Outcomes.Lacking(answer.Values) == "" {
		t.State, t.Outcomes, t.Note = store.Complete, answer.Values, "collected from its job"
		d.put(t)
	}
}
