package studypage

import (
	"math"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/report/figure"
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
	b.page.Section("Pareto front").Figure("front", sheet.Figure(), sentences(append(caption,
		only(len(b.Best) == 0, "Nothing is feasible yet, so there is no front."),
		only(!whole || len(b.Best) > dotsFor(pairs), "Only %d trials of each kind are drawn.", dotsFor(pairs)),
		only(len(objectives) < len(b.file.Objectives), "Objectives after the first %d are left out.", mostObjectives))...))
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
