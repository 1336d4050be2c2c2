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

func (e *experiment) addProblems(s *page.Section) {
	caption := e.panelsCaption("over the budget") + when(e.Initial > 0, fmt.Sprintf(" With each seed all methods start from the same %s.", counted(e.Initial, "point")))
	e.addPanels(s, "regret", caption, func(p results.Problem) stats.Axis { return stats.ByProgress(p) })
	if len(e.whole.Problems) > 0 {
		s.Table("final", e.finalTable(), "Final results on each problem, in order of mean rank."+
			when(e.scores != nil && !e.byScore(), " The median is that of the regret or, where the optimum is unknown, of the value.")+
			when(e.Seeds.Count > 1, fmt.Sprintf(" Medians, with their bootstrap intervals, and means are over %d seeds.", e.Seeds.Count))+
			when(e.byProblem[0].Enough() && len(e.Methods) > 1, " "+placeDefinition)+
			when(e.ranking.Note() != "", " A run with no value counts as the worst, and leaves no mean."))
	}
}

// addPanels adds a chart for each problem, in as many figures as need a page each.
func (e *experiment) addPanels(s *page.Section, name, caption string, axisFor func(results.Problem) stats.Axis) {
	sheet, rows := figure.Sheet{Width: figure.Wide, PlotHeight: 108, Columns: 3, Keys: e.keys}, 4
	switch count := len(e.Problems); {
	case count <= 2 || count == 4:
		sheet.Columns, sheet.PlotHeight = min(count, 2), 135
	case count > 12:
		sheet.Columns, sheet.PlotHeight, rows = 4, 72, 6
	}
	sheets := slices.Collect(slices.Chunk(e.Problems, sheet.Columns*rows))
	for i, problems := range sheets {
		sheet.Charts = nil
		for _, p := range problems {
			sheet.Charts = append(sheet.Charts, e.panel(p, axisFor(p)))
		}
		item := page.Item{Name: name + when(i > 0, fmt.Sprint("-", i+1)), Figure: sheet.Figure(), Text: caption, Optional: i > 0}
		if len(e.Problems) == 1 {
			item.Figure = e.single(sheet.Charts[0])
		}
		item.Text += when(len(sheets) > 1, fmt.Sprintf(" Part %d of %d.", i+1, len(sheets)))
		s.Items = append(s.Items, item)
	}
}

func (e *experiment) panel(p results.Problem, axis stats.Axis) figure.Chart {
	c := chart(axis, e.series(axis, e.eachMethod(func(_ int, name string) stats.Curve { return stats.MedianCurve(e.Results, name, p, axis) })))
	c.Title = fmt.Sprintf("%s (%d-D)", p.Name, p.Dim)
	values, title := figure.Values(c.Series), cmp.Or(when(len(p.Objectives) > 1, "Hypervolume"), when(p.Maximize(), p.Measure()+" (maximised)"), p.Measure()+" (minimised)")
	switch {
	case p.Optimum != nil:
		c.Y = figure.Log(cmp.Or(when(len(p.Objectives) > 1, "Hypervolume regret"), "Regret"), values, stats.Floor)
	case !p.Maximize() && spansDecades(values):
		c.Y = figure.Log(title, values, 1e-300)
	default:
		c.Y = figure.Linear(title, values)
	}
	return c
}

// spansDecades reports whether values are positive, and so far apart that the highest would flatten the rest on a linear axis.
func spansDecades(values []float64) bool {
	values = slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	return len(values) > 0 && slices.Min(values) > 0 && slices.Max(values) > 100*slices.Min(values)
}

func (e *experiment) panelsCaption(along string) string {
	known := stats.Scored(e.Results)
	caption := "Regret on each problem " + along + ": the gap between the optimal value and that of the setting that the run is scored on; lower is better." +
		when(known < len(e.Problems), " Where the optimum is unknown, that point’s value is shown.")
	if known == 0 {
		caption = "Progress on each problem " + along + ": the value of the setting that the run is scored on."
	}
	caption += when(slices.ContainsFunc(e.Problems, func(p results.Problem) bool { return len(p.Objectives) > 1 }),
		" With several objectives the value is the hypervolume of the points so far.")
	if e.startsLate() {
		caption += " A line starts once most of its runs have a feasible result, which for some methods may be never."
	}
	if e.Seeds.Count == 1 {
		return caption + " Each line is a single run."
	}
	return caption + fmt.Sprintf(" Lines are medians over %s. %s are their pointwise 95%% bootstrap intervals.",
		when(len(e.whole.Problems) < len(e.Problems), "the runs that were made, of ")+counted(e.Seeds.Count, "seed"), e.intervals())
}

// startsLate reports whether some run has no value after its first evaluation.
func (e *experiment) startsLate() bool {
	for _, run := range e.All() {
		if best, _ := run.After(1); math.IsNaN(best) {
			return true
		}
	}
	return false
}

func (e *experiment) finalTable() *table.Table {
	title := cmp.Or(when(e.byScore(), "Median regret"), when(e.scores == nil, "Median value"), "Median")
	t := &table.Table{Columns: []table.Column{
		table.Heading("Problem", "problem"), table.Words("Method", "method"), table.Numbers(title, "median"), table.Intervals("median"),
		table.Numbers("Mean value", "mean_best"), table.Numbers("Std. error", "mean_best_se"), table.Numbers("Mean rank", "mean_rank"), table.Numbers("Place", "best_place", "worst_place"),
	}}
	for i, p := range e.whole.Problems {
		summaries := stats.Summarize(e.whole, p)
		slices.SortStableFunc(summaries, func(a, b stats.Summary) int { return cmp.Compare(a.MeanRank, b.MeanRank) })
		digits, medianDigits := digitsFor(summaries), 2
		if p.Optimum == nil {
			medianDigits = digits
		}
		for _, s := range summaries {
			median := stats.MedianCurve(e.whole, s.Method, p, stats.Axis{Unit: p.Unit(), Xs: []float64{p.Horizon()}})[0]
			place := table.Cell{Values: []any{nil, nil}}
			if e.byProblem[i].Enough() && len(e.Methods) > 1 {
				place = table.Range(e.byProblem[i].Places(s.Method))
			}
			t.Add(table.Text(p.Name), table.Text(s.Method), table.Number(median.Value, medianDigits), table.Interval(median.Low, median.High, medianDigits),
				table.Number(s.MeanBest, digits), table.Number(s.StandardError, 2), table.Fixed(s.MeanRank, 2), place)
		}
	}
	return t.Tidy()
}

// digitsFor returns enough significant digits to show how the methods' values on a problem differ.
func digitsFor(summaries []stats.Summary) int {
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range summaries {
		if !math.IsNaN(s.Best.Median) {
			low, high = min(low, s.Best.Median), max(high, s.Best.Median)
		}
	}
	if low >= high {
		return 5
	}
	return int(min(max(3+math.Ceil(math.Log10(max(-low, high)/(high-low))), 4), 14))
}
