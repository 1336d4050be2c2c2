package runner

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/view"
)

func (r *run) showStatus() {
	tally, rules := r.study.Tally(), r.study.Spec.Stop
	status := status{
		done: tally.Spent - tally.Running, total: cmp.Or(r.Budget, r.study.Spec.Budget),
		cost: tally.Cost, costBudget: rules.Cost, standing: r.describe(tally),
	}
	var ends []time.Duration
	elapsed := time.Since(r.began)
	if status.total > 0 {
		rounds := (status.total - status.done + r.Workers - 1) / r.Workers
		ends = append(ends, time.Duration(rounds)*r.watch.pace(elapsed, r.Workers))
	}
	if spent := tally.Cost - r.costBefore; rules.Cost > 0 && spent > 0 && r.watch.finished > 0 {
		const ages = 1e18 // within the range of a duration
		ends = append(ends, time.Duration(min(float64(elapsed)*(rules.Cost-tally.Cost)/spent, ages)))
	}
	if rules.Time > 0 {
		ends = append(ends, rules.Time-elapsed)
	}
	if ends != nil {
		status.left = max(slices.Min(ends), 0)
	}
	r.display.show(status)
}

// describe says how good the results are.
func (r *run) describe(tally study.Tally) string {
	switch {
	case tally.Complete == 0:
		return ""
	case len(tally.Best) == 0:
		return view.NothingFeasible
	case !slices.EqualFunc(r.best, tally.Best, sameOutcomes): // a hypervolume is too slow to work out at every step
		r.best, r.standing = tally.Best, view.Standing(r.study.Spec, tally.Best)
	}
	return r.standing
}

func sameOutcomes(a, b study.Trial) bool {
	return a.Number == b.Number && maps.Equal(a.Outcomes, b.Outcomes)
}
