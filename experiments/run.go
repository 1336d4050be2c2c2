package experiments

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/experiments/progress"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/plugins/host"
)

// job is a run to be made.
type job struct {
	series  results.Series
	method  *contender
	problem *problem
	seed    int
}

// worker makes runs, one after another.
type worker struct {
	index    int
	lock     results.Lock
	pool     *host.Pool
	progress *progress.Display
}

// run does a job. A run that fails keeps the trials that it had made.
func (w *worker) run(ctx context.Context, j job) *results.Run {
	run := &results.Run{
		Format: results.Format, Names: j.series, Spec: w.lock.Spec(j.method.Method, j.problem.Problem), Seed: j.seed,
		Build: w.lock.Build, Objectives: j.problem.Objectives, Ending: results.Spent, Trials: []results.Trial{},
	}
	start := time.Now()
	err := w.fill(ctx, j, run)
	if errors.Is(err, loop.ErrExhausted) {
		run.Ending, err = results.Exhausted, nil
	}
	if best, _ := run.After(run.Spec.Budget); err == nil && len(run.Trials) > 0 && math.IsNaN(best) {
		// The cause is most likely a broken command, which may be mended by next time.
		err = errors.New("every evaluation failed; the last: " + run.Trials[len(run.Trials)-1].Failure)
	}
	if err != nil {
		run.Ending, run.Failure = results.Failed, err.Error()
	}
	run.Seconds = time.Since(start).Seconds()
	return run
}

// fill opens a job's problem and method, and adds trials to run until its budget is spent.
func (w *worker) fill(ctx context.Context, j job, run *results.Run) error {
	seed := core.Seed(j.seed)
	j.method.spec.Start(w.pool)
	p, done, err := j.problem.open(ctx, w, seed)
	if err != nil {
		return err
	}
	defer done()
	if j.problem.noise > 0 {
		if p, err = p.WithNoise(j.problem.noise); err != nil {
			return err
		}
	}
	method, err := j.method.spec.Open(ctx, w.pool)
	if err != nil {
		return err
	}
	defer method.Close()
	l, err := loop.New(loop.Task{
		Space: p.Space, Objectives: []loop.Objective{loop.Objective(p.Objectives[0])},
		Seed: seed, Noisy: p.Noisy, Verbatim: true, Budget: run.Spec.Budget, Initial: run.Spec.Initial,
	}, method.Method)
	d := driver{loop: l, problem: p, run: run, keys: jsonKeys(p.Space), progress: w.progress}
	for round := 1; err == nil && len(run.Trials) < run.Spec.Budget; round++ {
		err = d.round(ctx, round)
	}
	return err
}

// driver passes points and values between a method and a problem.
type driver struct {
	loop     *loop.Loop
	problem  benchmarks.Problem
	run      *results.Run
	keys     [][]byte
	progress *progress.Display
}

// round asks for a batch and then evaluates it, even if the method could not fill it.
func (d driver) round(ctx context.Context, round int) (askErr error) {
	var batch []loop.Suggestion
	var seconds []float64
	for range min(d.run.Spec.Batch, d.run.Spec.Budget-len(d.run.Trials)) {
		start := time.Now()
		suggestion, err := d.loop.Ask(ctx)
		if askErr = err; err != nil {
			break
		}
		batch, seconds = append(batch, suggestion), append(seconds, time.Since(start).Seconds())
	}
	for i, suggestion := range batch {
		trial := results.Trial{Round: round, Parameters: d.parameters(suggestion.Setting), Note: suggestion.Note, Suggesting: seconds[i]}
		if err := d.evaluate(ctx, suggestion, trial); err != nil {
			return err
		}
		d.progress.Add(1)
	}
	return askErr
}

// evaluate completes a trial, tells the method of it, and adds it to the run.
func (d driver) evaluate(ctx context.Context, s loop.Suggestion, trial results.Trial) error {
	start := time.Now()
	// Every method meets the same noise at its nth evaluation.
	result, err := d.problem.Evaluate(ctx, s.Setting, core.Seed(d.run.Seed).For("evaluation", s.Index))
	if err != nil {
		return err
	}
	trial.Value, trial.Observed, trial.Failure, trial.Evaluating = result.Value, result.Observed, result.Failure, time.Since(start).Seconds()
	best, regret := d.run.After(s.Index)
	trial.Best, trial.Regret = results.Number(best), results.Number(regret)
	trial.Cost, trial.Spent = 1, d.run.Spent()+1
	d.run.Trials = append(d.run.Trials, trial)

	start = time.Now()
	told := result.Observed
	if result.Failure != "" {
		told = []float64{math.NaN()}
	}
	if err := d.loop.Tell(s.Index, told...); err != nil {
		return err
	}
	err = d.recommend(ctx, &d.run.Trials[s.Index])
	// Under noise a recommendation fits the model that the next suggestion uses.
	d.run.Trials[s.Index].Suggesting += time.Since(start).Seconds()
	return err
}

// recommend gives the latest trial the value of the one that the method now stands by.
func (d driver) recommend(ctx context.Context, latest *results.Trial) error {
	index, err := d.loop.Recommend(ctx)
	if err != nil || index < 0 {
		return err
	}
	best := d.run.Trials[index].Value[0]
	latest.Best = results.Number(best)
	if regret, known := d.problem.Regret(best); known {
		latest.Regret = results.Number(min(regret, math.MaxFloat64))
	}
	return nil
}

// jsonKeys returns the parameters' names as they begin the members of a JSON object.
func jsonKeys(s *space.Space) (keys [][]byte) {
	for _, name := range s.Names() {
		keys = append(keys, append(jsonString(name), ':'))
	}
	return keys
}

func jsonString(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return quoted
}

// parameters returns a setting's active parameters as a JSON object, in the space's order.
func (d driver) parameters(setting space.Setting) json.RawMessage {
	object := append(make([]byte, 0, 32*len(setting)), '{')
	for j, v := range setting {
		if math.IsNaN(v) {
			continue
		}
		if len(object) > 1 {
			object = append(object, ',')
		}
		object = append(object, d.keys[j]...)
		if s := d.problem.Space; s.IsText(j) {
			object = append(object, jsonString(s.Format(j, v))...)
		} else {
			object = strconv.AppendFloat(object, v, 'g', -1, 64)
		}
	}
	return append(object, '}')
}
