package study

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study/store"
)

// MaxBatch limits the trials in one request.
const MaxBatch = 100_000

// Request says what to hand out.
type Request struct {
	Count int
	// Budget, if not 0, replaces the file's as the point at which to stop. The method still plans for the file's.
	Budget int
	// Fixed is nil, or holds the values that every trial must have, and NaN for the free parameters.
	Fixed space.Setting
	// Owner is the run that will work on the trials. Without one they never expire.
	Owner *Owner
	// Key, if not 0, makes the request safe to repeat: it gets the trials that the same key got before.
	Key int64
	// Fallback lets a space-filling point stand in if the method fails, though only twice in a row.
	// It is for work that nobody watches, which a passing failure should not end.
	Fallback bool
	// Progress, if not nil, is called after each of the method's suggestions.
	Progress func(chosen, wanted int)
}

// Batch is the answer to a request.
type Batch struct {
	Trials []Trial
	// Stop says why there are fewer trials than were asked for.
	Stop string
	// Interrupted reports that the reason is the end of the context, and not of the study.
	Interrupted bool
	// Warnings holds the notes of the trials that stand in for the method's.
	Warnings []string
	// Reaped holds the trials that dead runs had left, as they are now.
	Reaped []Trial
}

// errOvertaken reports that while a plan was being made, one of its waiting
// trials got a result, or the turn was lost and somebody else handed trials out.
var errOvertaken = errors.New("the plan is out of date")

// Ask hands out trials: queued ones, then lost ones again, then the method's
// suggestions. Those who ask take turns, so that each sees what the others
// were given, but results can be told all the while. If ctx ends, the trials that
// have been chosen by then are handed out.
func (s *Study) Ask(ctx context.Context, adviser *Adviser, request Request) (batch Batch, err error) {
	if request.Count < 1 || request.Count > MaxBatch {
		return batch, refuse("the number of trials must be from 1 to %d, not %d", MaxBatch, request.Count)
	}
	within, err := s.narrow(request.Fixed)
	if err != nil {
		return batch, err
	}
	if err := adviser.open(ctx); err != nil {
		return batch, err
	}
	if err := s.connect(ctx, true); err != nil {
		return batch, err
	}
	for err = errOvertaken; errors.Is(err, errOvertaken); {
		err = s.takeTurn(ctx, adviser, request, within, &batch)
	}
	return batch, err
}

// takeTurn makes one attempt at a request, and describes it in batch.
func (s *Study) takeTurn(ctx context.Context, adviser *Adviser, request Request, within *space.Space, batch *Batch) error {
	release, err := s.awaitTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	reaped, err := s.sweep(ctx, request.Owner)
	if err != nil {
		return err
	}
	batch.Reaped = append(batch.Reaped, reaped...)
	s.mu.Lock()
	started := s.ledger.started
	batch.Trials, err = s.ledger.keyed(request.Key), s.identity.unwritable
	s.mu.Unlock()
	if err != nil || batch.Trials != nil {
		return err
	}
	p, err := s.plan(ctx, adviser, request, within)
	if p.interrupted || len(p.suggested) > 1 {
		ctx = context.WithoutCancel(ctx) // as the choosing may have taken long
	}
	if err == nil {
		batch.Trials, err = s.handOut(ctx, p, started, adviser, request)
	}
	if err != nil {
		adviser.loop = nil // it holds suggestions that the store does not
		return err
	}
	batch.Stop, batch.Interrupted, batch.Warnings = p.stop, p.interrupted, p.warnings
	return nil
}

// narrow returns the part of the space that has the fixed values.
func (s *Study) narrow(fixed space.Setting) (within *space.Space, err error) {
	within = s.Spec.Space
	for j, v := range fixed {
		if math.IsNaN(v) {
			continue
		}
		if within, err = within.Fix(j, v); err != nil {
			return nil, InputError{err}
		}
	}
	return within, nil
}

// handOut stores a plan that was made when so many trials had been started, and returns its trials.
func (s *Study) handOut(ctx context.Context, p plan, started int, adviser *Adviser, request Request) (trials []Trial, err error) {
	if len(p.waiting)+len(p.suggested) == 0 {
		return nil, nil
	}
	err = s.write(ctx, func(d *draft) error {
		if trials = nil; d.ledger.started != started {
			return errOvertaken
		}
		start := func(t Trial) Trial {
			t.State, t.Started, t.Owner, t.AskKey = store.Pending, d.ledger.now, request.Owner.name(), request.Key
			return t
		}
		for _, planned := range p.waiting {
			switch t, _ := d.ledger.find(planned.Number); {
			case !d.ledger.waiting[planned.Number]:
				return errOvertaken
			case t.State == store.Lost:
				trials = append(trials, d.rerun(t, start(t)))
			default:
				trials = append(trials, d.put(start(t)))
			}
		}
		for _, t := range p.suggested {
			trials = append(trials, d.add(start(t)))
		}
		if len(p.suggested) > 0 {
			adviser.saveState(d, p.state)
		}
		request.Owner.renew(d)
		return request.Owner.signCommand(d)
	})
	if err != nil {
		return nil, err
	}
	return trials, nil
}

// rerun adds a trial that takes a lost one's place.
func (d *draft) rerun(lost, again Trial) Trial {
	again.Note = fmt.Sprint("runs lost trial ", lost.Number, " again")
	again = d.add(again)
	lost.Place, lost.Rerun = 0, again.Number
	d.put(lost)
	return again
}
