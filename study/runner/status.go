package runner

import (
	"cmp"
	"slices"
	"time"

	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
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
		ends = append(ends, rules.Time-r.Spent-elapsed)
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
	}
	return r.standing.describe(r.study.Spec, tally.Best)
}

// standing describes the best trials without holding up a run of quick ones, as their hypervolume at every step would.
type standing struct {
	// first is that of the trials that text describes, and stands for them all: the study replaces the slice when they change.
	first *study.Trial
	text  string
	// rested is the time before which no large set is measured again.
	rested time.Time
}

func (s *standing) describe(file *spec.Study, best []study.Trial) string {
	const alwaysQuick, restFactor = 20, 50
	if s.first == &best[0] {
		return s.text
	}
	start := time.Now()
	if len(best) > alwaysQuick && start.Before(s.rested) {
		return view.FrontSize(file, best)
	}
	s.first, s.text = &best[0], view.Standing(file, best)
	s.rested = start.Add(restFactor * time.Since(start))
	return s.text
}
