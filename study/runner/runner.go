package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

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
	// Tell is the start of the command line that tells the study a result.
	Tell []string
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
	display *Display
	began   time.Time
	// costBefore is what the study had cost when the run began.
	costBefore float64

	// idle holds the numbers of the free workers, and ended takes each trial back.
	idle  []int
	ended chan ending
	watch watch
	// stop is the reason why no trial was handed out, until another ends.
	stop string
	// failure, once set, ends the run when its trials have.
	failure error
	// standing describes best.
	best     []study.Trial
	standing string
}

// Run runs trials until there is a reason to stop, and shows that reason. If
// ctx ends first, it ends the trials that are running, which then run again next time.
func Run(ctx context.Context, s *study.Study, adviser *study.Adviser, options Options, display *Display) error {
	program, err := options.check(s.Spec)
	if err != nil {
		return err
	}
	r := &run{
		Options: options, study: s, adviser: adviser, command: program, display: display,
		owner: study.NewOwner(options.Lease), began: time.Now(), ended: make(chan ending, options.Workers),
	}
	for worker := range options.Workers {
		r.idle = append(r.idle, worker)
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
	const poll = time.Second
	for waiting := false; ; {
		busy := len(r.idle) < r.Workers
		open := r.failure == nil && ctx.Err() == nil && !r.isLate()
		switch {
		case open && r.stop == "" && len(r.idle) > 0 && len(r.ended) == 0 && (!busy || !r.study.Tally().Unpriced):
			r.startNext(ctx)
		case busy:
			r.settle(<-r.ended)
		case open && len(r.study.Unconfirmed(r.began)) > 0:
			if !waiting {
				r.display.printf("waiting to see whether a run on another machine is still working on trial %d", r.study.Unconfirmed(r.began)[0].Number)
			}
			select {
			case <-ctx.Done():
			case <-time.After(poll):
			}
			r.stop, waiting = "", true
		default:
			return
		}
	}
}

func (r *run) isLate() bool {
	limit := r.study.Spec.Stop.Time
	return limit > 0 && time.Since(r.began) >= limit
}

func (r *run) startNext(ctx context.Context) {
	batch, err := r.study.Ask(ctx, r.adviser, study.Request{Count: 1, Budget: r.Budget, Owner: r.owner})
	for _, remark := range view.Remarks(r.study.Spec, batch) {
		r.display.printf("%s", remark)
	}
	if ctx.Err() == nil {
		r.failure = err
	}
	if len(batch.Trials) == 0 {
		r.stop = batch.Stop
		return
	}
	t, worker := batch.Trials[0], r.idle[0]
	r.idle = r.idle[1:]
	r.failure = r.watch.suggested(t, batch.FellBack > 0)
	setting := view.Setting(r.study.Spec.Space, t)
	if t.Continues > 0 {
		setting += fmt.Sprint(", continuing trial ", t.Continues)
	}
	r.display.printf("trial %d started: %s", t.Number, setting)
	r.showStatus()
	go func() { r.ended <- r.work(ctx, t, worker) }()
}

// settle takes a worker back, and shows what came of its trial.
func (r *run) settle(e ending) {
	r.idle = append(r.idle, e.worker)
	slices.Sort(r.idle)
	r.stop = ""
	r.failure = errors.Join(r.failure, e.err)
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
		return errors.Join(r.failure, errors.New("interrupted; the same command continues the study"))
	case r.failure != nil:
		return r.failure
	case tally.Complete == 0 && r.watch.streak > 0:
		return r.watch.failing("every trial has failed")
	case tally.Complete == 0 && tally.Running == 0 && slices.ContainsFunc(r.study.Trials(), func(t study.Trial) bool { return t.State == store.Failed }):
		return fmt.Errorf("stopped, %s, and every trial has failed; 'bolab trials' says why, and 'bolab tell --retract' takes them back", cmp.Or(r.stop, "time is up"))
	case r.stop == "":
		r.stop = fmt.Sprintf("time is up: the limit for a run is %v", r.study.Spec.Stop.Time)
	}
	if tally.Running > 0 {
		r.stop += fmt.Sprintf(" (other runs are still working on %s)", view.Count(tally.Running, "trial"))
	}
	r.display.printf("stopped, %s", r.stop)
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
		for tick := time.Tick(r.Lease / beatsPerLease); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if err := r.study.Renew(ctx, r.owner); err != nil && ctx.Err() == nil {
				r.display.printf("could not show other runs that this one is alive: %v", err)
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}
