package experiments

import (
	"context"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/internal/output"
)

// Preview lists the work that [Runner.Run] would do for each method on each problem, and changes nothing.
func (r Runner) Preview(ctx context.Context, e *Experiment) (output.Records, error) {
	records := output.Records{Columns: []output.Column{
		{Name: "method"}, {Name: "problem"}, {Name: "budget"}, {Name: "unit"}, {Name: "runs_to_make"}, {Name: "runs_stored"},
	}}
	if _, err := r.Folder.ReadLock(); err != nil {
		return records, err
	}
	lock, err := e.lock(r.Folder)
	if err != nil {
		return records, err
	}
	stored, err := r.Folder.Load(ctx, lock)
	if err != nil {
		return records, err
	}
	w := e.newWatcher()
	for p, ids := range e.external(lock) {
		if edited := w.look(p).changedSince(r.Folder.ReadStamps(ids[0])); edited != nil {
			r.say("%s changed, so the stored runs of %s may have to be made again.", someFiles(edited), output.Harmless(p.Name))
		}
	}
	toMake := map[results.Series]int{}
	for _, j := range r.plan(e, stored) {
		toMake[j.series]++
	}
	for i, series := range lock.Series {
		done, p := 0, lock.Problems[i%len(lock.Problems)]
		for _, run := range stored.Runs(series.Method, series.Problem) {
			if !isDue(run) {
				done++
			}
		}
		records.Add(series.Method, series.Problem, p.Horizon(), p.Unit(), toMake[series], done)
	}
	return records, nil
}
