package experiments

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/benchmarks"
	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/output"
	"github.com/bolab-project/bolab/plugins/host"
)

// Reuse says what becomes of the stored runs of plugins' and commands' problems, whose IDs cannot cover all that those read.
type Reuse string

// The kinds of Reuse. The zero value is ReuseChecked.
const (
	// ReuseChecked keeps them unless there is a sign that their problem has changed.
	ReuseChecked Reuse = "checked"
	ReuseAll     Reuse = "all"
	ReuseNone    Reuse = "none"
)

// The seconds of stored evaluations to repeat: on a problem whose files are as they were, and otherwise on each of its series.
const (
	routineCheck  = 1.0
	thoroughCheck = 5.0
)

// finding is what came of repeating stored evaluations.
type finding int

const (
	// untold is the finding if none was repeated, or the problem does not repeat itself.
	untold finding = iota
	repeated
	different
)

// external yields each problem that runs a plugin or a command, with the IDs of its series.
func (e *Experiment) external(lock results.Lock) iter.Seq2[*problem, []string] {
	return func(yield func(*problem, []string) bool) {
		for i := range e.problems {
			var ids []string
			for k := i; k < len(lock.Series); k += len(e.problems) {
				ids = append(ids, lock.Series[k].ID)
			}
			if !e.problems[i].builtin && !yield(&e.problems[i], slices.Compact(slices.Sorted(slices.Values(ids)))) {
				return
			}
		}
	}
}

// recheck sets aside the stored runs that their problems would no longer give, and notes the state of those problems' files.
func (r Runner) recheck(ctx context.Context, e *Experiment, lock results.Lock) error {
	w := e.newWatcher()
	for p, ids := range e.external(lock) {
		files, outdated := w.look(p), r.Reuse == ReuseNone
		var err error
		if cmp.Or(r.Reuse, ReuseChecked) == ReuseChecked {
			outdated, err = r.isOutdated(ctx, e, p, lock.Seeds, ids, files)
		}
		for _, id := range ids {
			if err == nil && outdated {
				err = r.Folder.SetAside(id)
			}
			if err == nil {
				err = r.Folder.WriteStamps(id, files.stamps())
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isOutdated decides by two signs: edited files, and evaluations that come out otherwise. If those cannot settle it, the user must.
func (r Runner) isOutdated(ctx context.Context, e *Experiment, p *problem, seeds results.Seeds, ids []string, files watched) (bool, error) {
	var edited []string
	var samples [][]*results.Run
	for _, id := range ids {
		if sample := r.sampleOf(id, seeds); sample != nil {
			edited, samples = append(edited, files.changedSince(r.Folder.ReadStamps(id))...), append(samples, sample)
		}
	}
	found := untold
	if !r.Slurm { // a login node is no place for evaluations
		e.catalog.LendPool(func(pool *host.Pool) { found = repeater{p, &worker{pool: pool}}.check(ctx, samples, edited != nil) })
	}
	const choose = "Give --reuse none to make its runs again, or --reuse all if the stored ones still hold"
	switch name := output.Harmless(p.Name); {
	case ctx.Err() != nil:
		return false, r.interrupted()
	case edited == nil && found == different:
		return false, fmt.Errorf("%s no longer gives its stored results, so something that it reads has changed. %s", name, choose)
	case edited == nil:
	case found == untold:
		return false, fmt.Errorf("%s changed after the runs of %s were made, and bolab cannot tell whether that matters. %s", someFiles(edited), name, choose)
	case found == repeated:
		r.say("%s changed, but the evaluations of %s that were repeated come out the same, so its runs still count.", someFiles(edited), name)
	default:
		r.say("%s changed, and %s now gives other results. Runs from before the change are kept, but not used.", someFiles(edited), name)
	}
	return found == different, nil
}

func someFiles(names []string) string {
	const most = 3
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > most {
		names = append(names[:most], fmt.Sprint("and ", len(names)-most, " more"))
	}
	return output.Harmless(strings.Join(names, ", "))
}

// sampleOf returns the first few runs of a series that need not be made again.
func (r Runner) sampleOf(id string, seeds results.Seeds) (runs []*results.Run) {
	const most = 10
	for k := 0; k < seeds.Count && len(runs) < most; k++ {
		if run, err := r.Folder.ReadRun(id, seeds.From+k); err == nil && !isDue(run) {
			runs = append(runs, run)
		}
	}
	return runs
}

// repeater evaluates the settings of a problem's stored runs again, without their methods.
type repeater struct {
	problem *problem
	worker  *worker
}

// check repeats a part of each series' sample. A thorough check repeats at least one evaluation of each, however long that takes.
func (r repeater) check(ctx context.Context, samples [][]*results.Run, thorough bool) finding {
	found, left := untold, routineCheck
	for _, runs := range samples {
		if thorough {
			left = thoroughCheck
		} else {
			runs = runs[:1]
		}
		for k, run := range runs {
			var trials []results.Trial
			// With workers they are stored as they ended, but their seeds and checkpoints follow their starts.
			for _, t := range slices.SortedStableFunc(slices.Values(run.Trials), func(a, b results.Trial) int { return a.Round - b.Round }) {
				if left -= t.Evaluating; left < 0 && (!thorough || k > 0 || slices.ContainsFunc(trials, hasValues)) {
					break
				}
				trials = append(trials, t)
			}
			if !slices.ContainsFunc(trials, hasValues) {
				continue
			}
			if found = r.compare(ctx, run.Seed, trials); found != repeated {
				return found
			}
		}
	}
	return found
}

func hasValues(t results.Trial) bool { return t.Failure == "" }

// compare calls trials different only if they come out in one other way twice.
func (r repeater) compare(ctx context.Context, seed int, trials []results.Trial) finding {
	at, first, err := r.firstDifference(ctx, seed, trials)
	if err != nil {
		return untold
	} else if at < 0 {
		return repeated
	}
	if again, second, err := r.firstDifference(ctx, seed, trials[:at+1]); err != nil || again != at || first != second {
		return untold
	}
	return different
}

// firstDifference returns the first trial whose values are now others, and those, or -1. A stored failure may have been an accident.
func (r repeater) firstDifference(ctx context.Context, seed int, trials []results.Trial) (at int, values string, err error) {
	p, done, err := r.problem.open(ctx, r.worker, core.Seed(seed))
	if err != nil {
		return 0, "", err
	}
	defer done()
	if r.problem.noise != nil {
		if p, err = p.WithNoise(r.problem.noise...); err != nil {
			return 0, "", err
		}
	}
	for i, t := range trials {
		setting, err := settingOf(p, t)
		if err != nil {
			return i, "", nil // the space is no longer the same
		}
		result, err := p.Evaluate(ctx, setting, evaluationSeed(seed, i))
		if err != nil {
			return 0, "", err
		}
		stored := slices.Clone(t.Value)
		for _, c := range t.Constraints {
			stored = append(stored, float64(c))
		}
		// As text, NaN equals itself.
		if now := fmt.Sprint(result.Value); hasValues(t) && now != fmt.Sprint(stored) {
			return i, now, nil
		}
	}
	return -1, "", nil
}

// settingOf returns the setting of a stored trial.
func settingOf(p benchmarks.Problem, t results.Trial) (space.Setting, error) {
	var values map[string]any
	err := json.Unmarshal(t.Parameters, &values)
	setting := slices.Repeat(space.Setting{math.NaN()}, p.Space.Dim())
	for j, name := range p.Space.Names() {
		if value, active := values[name]; active && err == nil {
			setting[j], err = p.Space.Parse(j, fmt.Sprint(value))
		}
	}
	if err != nil {
		return nil, err
	}
	return p.Space.Complete(setting)
}
