package loop

import (
	"cmp"
	"slices"
	"sort"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
)

// standing tallies a rung as trials change, so that a step need not go through them all.
type standing struct {
	// started counts the suggested settings whose first trial is on the rung.
	started int
	// results lists the complete trials in the order of [Loop.compareResults], and
	// waiting those of them that are the furthest that their setting has gone.
	results, waiting []int
	// ranking is nil until it is needed, and again whenever a result is taken out.
	ranking *ranking
}

// ranking holds the Pareto ranks of a rung's results.
type ranking struct {
	pareto.Layers
	// rows holds, by a trial's index, its place among the layers' points.
	rows []int
}

func (r *ranking) add(index int, merits []float64) {
	r.rows = append(r.rows, make([]int, max(index+1-len(r.rows), 0))...)
	r.rows[index] = len(r.Ranks())
	r.Add(merits)
}

// foremost returns the waiting trial that comes first in [step.order] without a model.
func (l *Loop) foremost(rung *standing) int {
	if rung.ranking == nil {
		rung.ranking = new(ranking)
		for _, i := range rung.results {
			rung.ranking.add(i, l.merits(i))
		}
	}
	best, ranks, rows := rung.waiting[0], rung.ranking.Ranks(), rung.ranking.rows
	peers := sort.Search(len(rung.waiting), func(k int) bool { return l.violation(rung.waiting[k]) > l.violation(best) })
	lowest := ranks[rows[best]]
	for _, i := range rung.waiting[:peers] {
		if rank := ranks[rows[i]]; rank < lowest || rank == lowest && i < best {
			best, lowest = i, rank
		}
	}
	return best
}

// compareResults orders complete trials by how far they break the constraints, and then by the first objective.
func (l *Loop) compareResults(a, b int) int {
	return cmp.Or(cmp.Compare(l.violation(a), l.violation(b)), cmp.Compare(l.losses(a)[0], l.losses(b)[0]), a-b)
}

// enrol enters a trial in its family and on its rung, or with a change of -1 takes it out.
func (l *Loop) enrol(key string, index, change int) {
	f := l.fidelity
	l.tallyFamily(f.families[key], -1)
	f.families[key] = tallied(f.families[key], index, change, cmp.Compare[int])
	l.tallyFamily(f.families[key], 1)
	if f.isScheduled() && l.trials[index].Status == core.Complete {
		rung := l.standingOf(index)
		rung.results = tallied(rung.results, index, change, l.compareResults)
		if change < 0 {
			rung.ranking = nil
		} else if rung.ranking != nil {
			rung.ranking.add(index, l.merits(index))
		}
	}
}

// tallyFamily enters where a family started and where it waits, or with a change of -1 takes that out.
func (l *Loop) tallyFamily(family []int, change int) {
	if !l.fidelity.isScheduled() || len(family) == 0 {
		return
	}
	if l.trials[family[0]].Suggested {
		l.standingOf(family[0]).started += change
	}
	if last := l.furthest(family); l.trials[last].Status == core.Complete {
		rung := l.standingOf(last)
		rung.waiting = tallied(rung.waiting, last, change, l.compareResults)
	}
}

func (l *Loop) standingOf(index int) *standing {
	ladder := l.fidelity.ladder
	return &ladder.standings[ladder.rung(l.effort(index))]
}

// tallied returns a sorted list with a trial put in, or with a change of -1 taken out.
func tallied(list []int, index, change int, compare func(a, b int) int) []int {
	at, _ := slices.BinarySearchFunc(list, index, compare)
	if change > 0 {
		return slices.Insert(list, at, index)
	}
	return slices.Delete(list, at, at+1)
}
