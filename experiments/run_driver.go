package experiments

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/experiments/results"
)

// driver passes points and values between a method and a problem. It evaluates
// a trial as soon as that starts, and keeps the result from the method until it ends.
type driver struct {
	loop    *loop.Loop
	problem benchmarks.Problem
	judge   *judge
	run     *results.Run
	keys    [][]byte
	// ended is called after each trial.
	ended func()

	running []running
	// clock is the virtual time, which stands still unless the run has workers.
	clock float64
	// committed is the cost of the trials that have started, and effort the fidelity that they gain.
	committed, effort float64
}

// running is a trial that has started, and what will come of it.
type running struct {
	loop.Suggestion
	result benchmarks.Result
	trial  results.Trial
}

// drive makes trials until the budget is spent. Those under way always end, even if no more can start.
func (d *driver) drive(ctx context.Context) error {
	spec := d.run.Spec
	for round := 1; ; round++ {
		var err error
		for err == nil && len(d.running) < cmp.Or(spec.Workers, spec.Batch) && spec.Allows(len(d.loop.Trials()), d.committed) {
			err = d.start(ctx, round)
		}
		// In a space that is used up, a result can still earn its setting a higher fidelity.
		broken, ending := err != nil && !errors.Is(err, loop.ErrExhausted), len(d.running)
		if ending == 0 {
			return err
		}
		if spec.Workers > 0 && !broken {
			ending = 1
		}
		for range ending {
			if endErr := d.end(ctx); endErr != nil {
				return cmp.Or(err, endErr)
			}
		}
		if broken {
			return err
		}
	}
}

// start asks for a trial, and queues it by the time at which it will end.
func (d *driver) start(ctx context.Context, round int) error {
	asked := time.Now()
	s, err := d.loop.Ask(ctx)
	if err != nil {
		return err
	}
	answered := time.Now()
	result, err := d.problem.Evaluate(ctx, s.Setting, evaluationSeed(d.run.Seed, s.Index))
	if err != nil {
		return err
	}
	trial := d.record(s, result)
	trial.Round, trial.Suggesting, trial.Evaluating = round, answered.Sub(asked).Seconds(), time.Since(answered).Seconds()
	trial.Cost = d.charge(s, result)
	if d.run.Spec.Workers > 0 {
		trial.Round, trial.Clock = s.Index+1, d.clock+trial.Cost
	}
	// Of trials that end together, the one that started first comes first.
	at, _ := slices.BinarySearchFunc(d.running, trial.Clock, func(r running, clock float64) int {
		return cmp.Or(cmp.Compare(r.trial.Clock, clock), -1)
	})
	d.running = slices.Insert(d.running, at, running{s, result, trial})
	return nil
}

// evaluationSeed lets every method meet the same noise at its nth evaluation.
func evaluationSeed(run, index int) core.Seed { return core.Seed(run).For("evaluation", index) }

// charge returns the cost of a pending trial, and commits the run to it.
func (d *driver) charge(s loop.Suggestion, result benchmarks.Result) (cost float64) {
	gained := d.loop.Cost(s.Index)
	switch {
	case result.Cost > 0 && d.problem.Resumes:
		cost = result.Cost
	case result.Cost > 0:
		cost = result.Cost * (gained / d.problem.Effort(s.Setting))
	case d.problem.Costs && d.effort > 0:
		cost = gained * d.committed / d.effort // it gave none, so it pays the going rate
	default:
		cost = gained
	}
	d.committed, d.effort = d.committed+cost, d.effort+gained
	return cost
}

// end tells the method of the trial that ends next, and adds it to the run.
func (d *driver) end(ctx context.Context) error {
	defer d.ended()
	r := d.running[0]
	d.running, d.clock = d.running[1:], r.trial.Clock
	best, regret := d.run.After(len(d.run.Trials))
	r.trial.Best, r.trial.Regret, r.trial.Spent = results.Number(best), results.Number(regret), d.run.Spent()+r.trial.Cost
	d.run.Trials = append(d.run.Trials, r.trial)
	latest := &d.run.Trials[len(d.run.Trials)-1]

	start := time.Now()
	recommended, err := d.tell(ctx, r)
	// Under noise a recommendation fits the model that the next suggestion uses.
	latest.Suggesting += time.Since(start).Seconds()
	d.judge.remember(r.Index, r.Setting, r.result)
	if err != nil || recommended < 0 {
		return err
	}
	return d.judge.score(ctx, recommended, d.loop.Trials()[recommended].Setting, latest)
}

// tell gives the method a result, and returns the trial that the run is then scored on, or -1.
func (d *driver) tell(ctx context.Context, r running) (int, error) {
	told := loop.Trial{Setting: r.Setting, Status: core.Complete, Outcomes: r.result.Observed, Errors: r.result.Errors, Suggested: true}
	if r.result.Failure != "" {
		told.Status = core.Failed
	}
	if r.result.Cost > 0 {
		told.Cost = r.trial.Cost
	}
	if err := d.loop.Update(r.Index, told); err != nil || len(d.problem.Objectives) > 1 {
		return -1, err
	}
	if d.run.Spec.OnMeasurement {
		return d.loop.Best(), nil
	}
	return d.loop.Recommend(ctx)
}
