package studypage

import (
	"math"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/report/table"
	"github.com/bolab-project/bolab/study"
)

// front draws the results in each pair of objectives.
func (b *builder) front() {
	const mostObjectives = 4
	objectives := b.file.Objectives[:min(len(b.file.Objectives), mostObjectives)]
	pairs := len(objectives) * (len(objectives) - 1) / 2
	if pairs == 0 || len(b.Ranked) == 0 {
		return
	}
	kinds, whole := b.kinds(b.Ranked[len(b.Best):], dotsFor(pairs))
	if len(b.Best) > 0 {
		kinds = append(kinds, kind{figure.Key{Name: "Pareto set", Style: figure.Marker(figure.Diamond, 4, figure.Black)}, evenly(b.Best, dotsFor(pairs))})
	}
	sheet := figure.Sheet{Width: figure.Wide, PlotHeight: 125, Columns: min(pairs, 3), Keys: keysOf(kinds)}
	caption := []string{"The results in each pair of objectives. A trial of the Pareto set may be beaten in one pair, and make up for it in another objective."}
	if pairs == 1 {
		sheet.Width, sheet.PlotHeight = 0.7*figure.Wide, 190
		caption[0] = sentences("The trade-off between the two objectives.", only(len(b.Best) > 1, "The line bounds all that the Pareto set beats."))
	}
	for k, up := range objectives {
		for _, across := range objectives[:k] {
			sheet.Charts = append(sheet.Charts, b.frontChart(across, up, kinds))
		}
		caption = append(caption, b.outcomeScale(up).remark())
	}
	section := b.page.Section("Pareto front")
	section.Figure("front", sheet.Figure(), sentences(append(caption,
		only(len(b.Best) == 0, "Nothing is feasible yet, so there is no front."),
		only(!whole || len(b.Best) > dotsFor(pairs), "Only %d trials of each kind are drawn.", dotsFor(pairs)),
		only(len(objectives) < len(b.file.Objectives), "Objectives after the first %d are left out.", mostObjectives))...))
	if len(b.Best) > 0 {
		b.frontTables(section)
	}
}

func (b *builder) frontChart(across, up loop.Objective, kinds []kind) figure.Chart {
	place := func(trials []study.Trial) []figure.Point {
		return points(outcomesOf(trials, across.Name), outcomesOf(trials, up.Name))
	}
	x, y := b.outcomeScale(across), b.outcomeScale(up)
	chart := figure.Chart{X: x.axis(across.Name + " (" + goal(across) + ")"), Y: y.axis(up.Name + " (" + goal(up) + ")"), Layers: y.limits()}
	for _, v := range x.thresholds {
		chart.Layers = append(chart.Layers, figure.Path{Pen: thresholdPen, Points: figure.Segment(v, math.Inf(-1), v, math.Inf(1))})
	}
	if len(b.file.Objectives) == 2 {
		edge := staircase(place(b.Best))
		edge.Pen.Width = 0.6
		chart.Layers = append(chart.Layers, edge)
	}
	for _, k := range kinds {
		chart.Layers = append(chart.Layers, figure.Dots{Style: k.Style, Points: place(k.trials)})
	}
	return chart
}

func (b *builder) frontTables(section *page.Section) {
	shown, remark := spread(b.Best)
	section.Table("pareto", tableOf(b.columns(b.rounded(shown))), sentences("The "+only(b.file.Noisy, "observed ")+"Pareto set.", remark))
	if b.Predicted == nil {
		return
	}
	estimates, remark := spread(b.Predicted)
	var trials []study.Trial
	for _, e := range estimates {
		trials = append(trials, e.Trial)
	}
	columns := b.settingColumns(b.rounded(trials))
	for k, objective := range b.file.Objectives {
		c := column{Column: table.Column{Title: objective.Name}}
		for _, e := range estimates {
			c.texts = append(c.texts, expected(e.Beliefs[k]))
		}
		columns = append(columns, c)
	}
	section.Table("predicted", tableOf(columns), sentences("The predicted Pareto set, with the mean and 95% interval of each true value.", remark))
}

// spread returns as many of a set as a table has room for, evenly spaced, and a remark if those are not all.
func spread[T any](set []T) ([]T, string) {
	const most = 40
	return evenly(set, most), only(len(set) > most, "These are %d of the %d, evenly spaced; bolab best prints them all.", most, len(set))
}

// evenly returns at most so many items, evenly spaced from the first to the last.
func evenly[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[i*(len(items)-1)/(most-1)]
	}
	return chosen
}
