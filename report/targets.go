package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
)

func (e *experiment) addTargets(s *page.Section) {
	var targets []stats.Target
	for _, p := range e.whole.Problems {
		targets = append(targets, stats.TargetOn(e.whole, p))
	}
	definition := "A problem’s target is the median final result of all the runs on it" + when(e.scores != nil, fmt.Sprintf(", or a regret of %v if that is easier", stats.Floor)) + "." +
		when(e.ranking.Note() != "", " Where most runs have no value, it is the worst value that one has.")
	axis := stats.ByProgress(e.whole.Problems...)
	c := chart(axis, e.series(axis, e.eachMethod(func(m int, _ string) stats.Curve { return stats.ReachedCurve(targets, m, axis) })))
	c.Y = figure.Linear("Runs that have met the target (%)", []float64{0, 100})
	s.Figure("targets", e.single(c), "Share of the runs that have met their target, over "+e.extent()+"; higher is better. "+definition)

	costed := slices.ContainsFunc(e.whole.Problems, func(p results.Problem) bool { return p.Cost > 0 })
	s.Table("targets", e.targetTable(targets), "Evaluations"+when(costed, ", or cost where the budget is in cost,")+" to a target. "+definition+
		" The median needs more than half of the runs to have met it. The expected running time (ERT) is what all the runs used, "+
		"with the whole budget for each that missed, divided by the number that met it.")
}

func (e *experiment) targetTable(targets []stats.Target) *table.Table {
	level := table.Numbers("Target", "target_regret", "target_value")
	level.Groups = true
	t := &table.Table{Columns: []table.Column{
		table.Heading("Problem", "problem"), level, table.Words("Method", "method"),
		table.Numbers("Met", "reached", "runs"), table.Numbers("Median", "median"), table.Numbers("ERT", "expected"),
	}}
	for _, target := range targets {
		p := target.Problem
		goal := table.Cell{Shown: "regret ≤ " + table.Significant(target.Level, 3), Values: []any{target.Level, nil}}
		if p.Optimum == nil {
			sign := cmp.Or(when(p.Maximize(), "≥ "), "≤ ")
			goal = table.Cell{Shown: "value " + sign + table.Significant(target.Level, digitsFor(stats.Summarize(e.whole, p))), Values: []any{nil, target.Level}}
		}
		if math.IsNaN(target.Level) {
			goal.Shown = "none"
		}
		for _, standing := range e.ranking {
			effort := target.Effort(e.indexOf(standing.Method))
			met := table.Cell{Shown: fmt.Sprintf("%d of %d", effort.Reached, e.Seeds.Count), Values: []any{effort.Reached, e.Seeds.Count}}
			t.Add(table.Text(p.Name), goal, table.Text(standing.Method), met, table.Number(effort.Median, 3), table.Number(effort.Expected, 3))
		}
	}
	return t
}
