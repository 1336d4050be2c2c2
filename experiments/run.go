package experiments

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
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
	index int
	lock  results.Lock
	pool  *host.Pool
	// advance is told of each further unit of progress.
	advance func(units int)
}

// run does a job. A run that fails keeps the trials that it had made.
func (w *worker) run(ctx context.Context, j job) *results.Run {
	run := &results.Run{
		Format: results.Format, Names: j.series, Spec: w.lock.Spec(j.method.Method, j.problem.Problem), Seed: j.seed,
		Build: w.lock.Build, Objectives: j.problem.Objectives, Ending: results.Spent, Trials: []results.Trial{},
	}
	start, shown := time.Now(), 0
	show := func(done int) {
		done = min(done, j.problem.size())
		w.advance(done - shown)
		shown = done
	}
	defer show(j.problem.size())
	err := w.fill(ctx, j, run, func() { show(int(run.Progress())) })
	if errors.Is(err, loop.ErrExhausted) {
		run.Ending, err = results.Exhausted, nil
	}
	if err == nil && len(run.Trials) > 0 && !slices.ContainsFunc(run.Trials, func(t results.Trial) bool { return t.Failure == "" }) {
		// The cause is most likely a broken command, which may be mended by next time.
		err = errors.New("every evaluation failed; the last: " + run.Trials[len(run.Trials)-1].Failure)
	}
	if err != nil {
		run.Ending, run.Failure = results.Failed, err.Error()
	}
	run.MeasureFront(j.problem.Problem)
	run.Seconds = time.Since(start).Seconds()
	return run
}

// fill opens a job's problem and method, and adds trials to run until its budget is spent.
func (w *worker) fill(ctx context.Context, j job, run *results.Run, ended func()) error {
	seed, spec := core.Seed(j.seed), j.method.specs[j.problem.shape]
	spec.Start(w.pool)
	p, done, err := j.problem.open(ctx, w, seed)
	if err != nil {
		return err
	}
	defer done()
	judged := p
	if p.Resumes {
		// The judge must not touch the trials' checkpoints.
		if judged, done, err = j.problem.open(ctx, w, seed); err != nil {
			return err
		}
		defer done()
	}
	if j.problem.noise != nil {
		if p, err = p.WithNoise(j.problem.noise...); err != nil {
			return err
		}
	}
	task := taskOf(p)
	task.Seed, task.Priors = seed, j.problem.priors
	task.Budget, task.CostBudget, task.Batch, task.Initial = run.Spec.Budget, run.Spec.Cost, run.Spec.Batch, run.Spec.Initial
	if j.problem.prior != nil {
		if task.Priors, err = j.problem.prior.draw(ctx, p, seed); err != nil {
			return err
		}
	}
	method, err := spec.Open(ctx, w.pool)
	if err != nil {
		return err
	}
	defer method.Close()
	l, err := loop.New(task, method.Method)
	if err != nil {
		return err
	}
	d := driver{loop: l, problem: p, judge: newJudge(judged, seed), run: run, keys: jsonKeys(p.Space), ended: ended}
	return d.drive(ctx)
}

// record returns what results keep of a trial's setting and outcomes.
func (d *driver) record(s loop.Suggestion, result benchmarks.Result) results.Trial {
	trial := results.Trial{Parameters: d.parameters(s.Setting), Note: s.Note, Failure: result.Failure}
	if d.problem.Fidelity != "" {
		trial.Fidelity = d.problem.Effort(s.Setting)
	}
	if n := len(d.problem.Objectives); result.Failure == "" {
		trial.Value, trial.Observed = result.Value[:n], result.Observed[:n]
		for _, c := range result.Value[n:] {
			trial.Constraints = append(trial.Constraints, results.Number(c))
		}
	}
	return trial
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
func (d *driver) parameters(setting space.Setting) json.RawMessage {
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
