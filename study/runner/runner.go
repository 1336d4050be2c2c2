package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bolab-project/bolab/internal/slurm"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/command"
	"github.com/bolab-project/bolab/study/spec"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

// Limits on, and defaults of, the options.
const (
	MaxWorkers   = 1024
	DefaultLease = 2 * time.Minute
)

// Options says how to run a study.
type Options struct {
	// Workers is the number of trials to run at once.
	Workers int
	// Budget, if not 0, replaces the file's as the point at which to stop.
	Budget int
	// Lease is how long this run can be silent before others take its trials for lost.
	Lease time.Duration
	// Names holds the arguments that name the study and its store on a command line.
	Names []string
	// OldResults matters only if the study's command has been edited.
	OldResults study.OldResults
	// Spent is the part of the study's time limit that has passed before this call.
	Spent time.Duration
	// Slurm makes each trial a job.
	Slurm bool
}

// check returns the study's command, or the reason why a run cannot start.
func (o Options) check(file *spec.Study) (*command.Command, error) {
	program, err := file.Runnable()
	if err == nil && cmp.Or(o.Budget, file.Budget) == 0 && file.Stop.IsZero() {
		err = file.Errorf("the run would never end; give a budget here or with --budget, or a rule under stop")
	}
	return program, err
}

// run is one call of Run. Its fields belong to that goroutine, but for those that never change.
type run struct {
	Options
	study   *study.Study
	adviser *study.Adviser
	command *command.Command
	owner   *study.Owner
	// cluster is nil if trials run here.
	cluster *slurm.Cluster
	display *Display
	began   time.Time
	losses  losses
	// costBefore is what the study had cost when the run began.
	costBefore float64

	// workers holds the worker of each trial that is under way, and ended takes each trial back.
	workers map[int]int
	ended   chan ending
	// left holds the jobs that go on after an interrupt.
	left  []slurm.Job
	watch watch
	// stop is the reason why no trial was handed out, until another ends.
	stop string
	// waited reports that the user knows of a wait for other runs.
	waited bool
	// failure, once set, ends the run when its trials have.
	failure  error
	standing standing
	// edited, once set, ends the run as a failure does.
	edited bool
	edits  editWatch
}

// Run runs trials until there is a reason to stop, and shows that reason. If
// ctx ends first, it ends the trials that are running here, which then run again
// next time. Jobs go on, and the next run adopts them.
func Run(ctx context.Context, s *study.Study, adviser *study.Adviser, options Options, display *Display) error {
	program, err := options.check(s.Spec)
	if err != nil {
		return err
	}
	r := &run{
		Options: options, study: s, adviser: adviser, command: program, display: display,
		owner: study.NewOwner(options.Lease), began: time.Now(), ended: make(chan ending, options.Workers),
		workers: map[int]int{}, edits: newEditWatch(s.Spec),
	}
	if options.Slurm {
		r.owner = study.NewJobOwner(options.Lease)
		if r.cluster, err = slurm.Connect(ctx, s.Spec.Slurm, display.printf); err != nil {
			return err
		}
	}
	if err := s.UseCommand(ctx, r.owner, options.OldResults); err != nil {
		return err
	}
	tally := s.Tally()
	if r.costBefore = tally.Cost; tally.Unpriced && options.Workers > 1 {
		display.printf("running one trial at a time until one has given its cost, so as to keep to the cost budget")
	}
	display.start()
	stopHeart := r.beat(ctx)
	r.dispatch(ctx)
	stopHeart()
	if r.watch.started > 0 {
		// If this fails, the lease ends with the process.
		_ = s.Release(context.WithoutCancel(ctx), r.owner)
	}
	display.Stop()
	return r.conclude(ctx)
}

// dispatch keeps the workers busy, and returns when they are all idle for good.
func (r *run) dispatch(ctx context.Context) {
	r.takeOver(ctx)
	for {
		r.noticeEdit()
		r.adopt(ctx)
		busy, open := len(r.workers) > 0, r.isOpen(ctx)
		switch {
		case open && r.stop == "" && len(r.workers) < r.Workers && len(r.ended) == 0 && (!busy || !r.study.Tally().Unpriced):
			r.startNext(ctx)
		case busy:
			r.settle(<-r.ended)
		case open && len(r.study.Unconfirmed(r.began)) > 0:
			r.awaitOthers(ctx)
			r.stop = ""
		default:
			return
		}
	}
}

// isOpen reports whether the run may take on more trials.
func (r *run) isOpen(ctx context.Context) bool {
	limit := r.study.Spec.Stop.Time
	return r.failure == nil && !r.edited && ctx.Err() == nil && (limit == 0 || r.Spent+time.Since(r.began) < limit)
}

// awaitOthers gives silent runs on other machines a moment to show whether they are alive.
func (r *run) awaitOthers(ctx context.Context) {
	if doubtful := r.study.Unconfirmed(r.began); len(doubtful) > 0 && !r.waited {
		r.display.printf("waiting to see whether a run on another machine is still working on trial %d", doubtful[0].Number)
		r.waited = true
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
}

// freeWorker returns the least number that no trial has for its worker.
func (r *run) freeWorker() (worker int) {
	for _, taken := range slices.Sorted(maps.Values(r.workers)) {
		if taken == worker {
			worker++
		}
	}
	return worker
}

func (r *run) startNext(ctx context.Context) {
	batch, err := r.study.Ask(ctx, r.adviser, study.Request{Count: 1, Budget: r.Budget, Owner: r.owner, Fallback: true})
	for _, remark := range view.Remarks(r.study.Spec, batch) {
		r.display.printf("%s", remark)
	}
	if err != nil {
		r.noticeEdit() // others may have stored trials that only the edited file can read
	}
	if ctx.Err() == nil && !r.edited {
		r.failure = err
	}
	if len(batch.Trials) == 0 {
		r.stop = batch.Stop
		return
	}
	t := batch.Trials[0]
	job := r.study.Job(t)
	job.Worker = r.freeWorker()
	r.workers[t.Number] = job.Worker
	r.watch.started++
	setting := view.Setting(r.study.Spec.Space, t)
	if t.Continues > 0 {
		setting += fmt.Sprint(", continuing trial ", t.Continues)
	}
	r.showStatus()
	if r.cluster != nil {
		r.startJob(ctx, t, job, setting)
		return
	}
	r.display.printf("trial %d started: %s", t.Number, setting)
	go func() { r.ended <- r.record(ctx, t, r.runHere(ctx, job)) }()
}

// settle takes a worker back, and shows what came of its trial.
func (r *run) settle(e ending) {
	if delete(r.workers, e.job.Trial); e.state == store.Pending {
		r.left = append(r.left, e.batch)
		return
	}
	r.stop = ""
	if !errors.Is(r.failure, store.ErrGone) { // which would be every trial's error
		r.failure = errors.Join(r.failure, e.err)
	}
	if err := r.watch.ended(e); r.failure == nil {
		r.failure = err
	}
	r.showStatus()
	r.display.ended(e.summary(r.study.Spec))
}

// conclude says why the run has ended.
func (r *run) conclude(ctx context.Context) error {
	tally := r.study.Tally()
	switch {
	case ctx.Err() != nil:
		return errors.Join(r.failure, errors.New("interrupted; the same command continues the study"+r.cluster.Left(r.left)))
	case r.failure != nil:
		return r.failure
	case r.edited:
		return ErrEdited
	case tally.Complete == 0 && r.watch.streak > 0:
		return r.watch.failing("every trial has failed")
	case tally.Complete == 0 && tally.Running == 0 && slices.ContainsFunc(r.study.Trials(), func(t study.Trial) bool { return t.State == store.Failed }):
		return fmt.Errorf("stopped, %s, and every trial has failed; 'bolab trials' says why, and 'bolab tell --retract' takes them back", cmp.Or(r.stop, "time is up"))
	case r.stop == "":
		r.stop = fmt.Sprintf("time is up: the limit for a run is %v", r.study.Spec.Stop.Time)
	}
	unattended := len(r.study.Unattended())
	if tally.Running > unattended {
		r.stop += fmt.Sprintf(" (other runs are still working on %s)", view.Count(tally.Running-unattended, "trial"))
	}
	r.display.printf("stopped, %s", r.stop)
	if unattended > 0 {
		r.display.printf("an earlier run left %s with Slurm, which 'bolab run --slurm' adopts", view.Count(unattended, "trial"))
	}
	if infeasible := view.Infeasible(r.study); infeasible != "" {
		r.display.printf("%s", infeasible)
	}
	return nil
}

// beat renews the lease until the returned function is called.
func (r *run) beat(ctx context.Context) (stop func()) {
	// Trials take a moment to end after an interrupt, and are still ours then.
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		const beatsPerLease = 6
		for tick, failing := time.Tick(r.Lease/beatsPerLease), false; ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			err := r.study.Renew(ctx, r.owner)
			if err != nil && !failing && ctx.Err() == nil {
				r.display.printf("could not show other runs that this one is alive: %v", err)
			}
			failing = err != nil
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
