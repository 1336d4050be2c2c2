package report

import (
	"github.com/bolab-project/bolab/experiments/results"
	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
)

func (e *experiment) addTime(s *page.Section) {
	s.Paragraph("Wall times depend on the machine and on what else it was doing, so they alone differ when the experiment is run again.")
	t := &table.Table{Columns: []table.Column{
		table.Words("Method", "method"), table.Numbers("Mean", "mean_ms"), table.Numbers("Median", "median_ms"),
		table.Numbers("95th percentile", "percentile95_ms"), table.Numbers("Longest", "longest_ms"), table.Numbers("Share of the time (%)", "share_percent"),
	}}
	for _, m := range e.Methods {
		o := stats.OverheadOf(e.Results, m.Name)
		t.Add(table.Text(m.Name), table.Number(1000*o.Mean, 2), table.Number(1000*o.Median, 2),
			table.Number(1000*o.Percentile95, 2), table.Number(1000*o.Longest, 2), table.Fixed(100*o.Share, 1))
	}
	s.Table("overhead", t, "Overhead per suggestion, in milliseconds of wall time, over all runs and including starting points. "+
		"The share is the method’s part of the time that it and the problems took together.")
	e.addOverheadCurves(s)
	e.addByTimer(s, "-time", stats.WallTime(), "against the wall time that the method and the problem took")
	if e.Workers > 0 {
		e.addByTimer(s, "-clock", stats.VirtualTime(), "against the virtual time of "+counted(e.Workers, "worker"))
	}
}

func (e *experiment) addOverheadCurves(s *page.Section) {
	axis, curves := stats.OverheadCurves(e.Results)
	for _, curve := range curves {
		for i := range curve {
			curve[i].Value *= 1000
		}
	}
	c := chart(axis, e.series(axis, curves))
	c.Y = figure.Log("Time per suggestion (ms)", figure.Values(c.Series), 1e-3)
	s.Figure("overhead", e.single(c), "Overhead as a run goes on: the median wall time that a method took to suggest each evaluation, over all its runs that got so far.")
}

func (e *experiment) addByTimer(s *page.Section, suffix string, timer stats.Timer, along string) {
	const ends = " A line ends with the method’s longest run."
	if e.scores != nil {
		axis := timer.Axis(e.whole, stats.ScoredProblems(e.whole)...)
		e.addScores(s, "score"+suffix, axis, e.scoreCurves(axis), along)
	}
	e.addPanels(s, "regret"+suffix, e.panelsCaption(along)+ends, func(p results.Problem) stats.Axis { return timer.Axis(e.Results, p) })
}
