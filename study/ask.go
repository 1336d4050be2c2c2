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
}

// Batch is the answer to a request.
type Batch struct {
	Trials []Trial
	// Stop says why there are fewer trials than were asked for.
	Stop string
	// FellBack counts the trials for which the method failed. Their notes say why.
	FellBack int
	// Reaped holds the trials that dead runs had left, as they are now.
	Reaped []Trial
}

// errOvertaken reports that a waiting trial got a result while the rest of a plan was being made.
var errOvertaken = errors.New("the plan is out of date")

// Ask hands out trials: queued ones, then lost ones again, then the method's
// suggestions. Those who ask take turns, so that each sees what the others
// were given, but results can be told all the while.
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
	if err := s.connect(true); err != nil {
		return batch, err
	}
	release, err := s.store.TakeTurn(ctx)
	if err != nil {
		return batch, err
	}
	defer release()
	if batch.Reaped, err = s.sweep(ctx, request.Owner); err != nil {
		return batch, err
	}
	for err = errOvertaken; errors.Is(err, errOvertaken); {
		var p plan
		if p, err = s.plan(ctx, adviser, request, within); err == nil {
			err = s.handOut(ctx, p, adviser, request.Owner, &batch)
		}
		if err != nil {
			adviser.loop = nil // it holds suggestions that the store does not
		}
	}
	return batch, err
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

// handOut stores a plan, and describes it in batch.
func (s *Study) handOut(ctx context.Context, p plan, adviser *Adviser, owner *Owner, batch *Batch) error {
	batch.Stop = p.stop
	if len(p.waiting)+len(p.suggested) == 0 {
		return nil
	}
	var trials []Trial
	err := s.write(ctx, func(d *draft) error {
		start := func(t Trial) Trial {
			t.State, t.Started, t.Owner = store.Pending, d.ledger.now, owner.name()
			return t
		}
		for _, planned := range p.waiting {
			switch t := d.ledger.trials[planned.Number-1]; {
			case !d.ledger.waiting[t.Number]:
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
		owner.renew(d)
		return nil
	})
	if err == nil {
		batch.Trials, batch.FellBack = trials, p.fellBack
	}
	return err
}

// rerun adds a trial that takes a lost one's place.
func (d *draft) rerun(lost, again Trial) Trial {
	again.Note = fmt.Sprint("runs lost trial ", lost.Number, " again")
	again = d.add(again)
	lost.Place, lost.Rerun = 0, again.Number
	d.put(lost)
	return again
}
