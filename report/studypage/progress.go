package studypage

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
)

var bestPen = figure.Pen{Colour: figure.Black, Width: 1}

// timeline is the horizontal axis of progress.
type timeline struct {
	figure.Axis
	// places holds that of each trial.
	places []float64
	byCost bool
}

func (b *builder) timeline() timeline {
	places, total := b.study.Costs(b.trials), 0.0
	for i, cost := range places {
		total += cost
		places[i] = total
	}
	title, byCost, leastGap := "Trial", total > 0 && (b.file.Fidelity != nil || b.file.Outcomes.HasCost()), 0.0
	switch {
	case !byCost:
		for i := range places {
			places[i] = float64(i + 1)
		}
		total, leastGap = float64(len(places)), 1
	case b.file.Outcomes.HasCost():
		title = "Total cost"
	default:
		title = "Total cost (" + b.file.Fidelity.Name + ")"
	}
	return timeline{figure.Span(title, 0, max(1.02*total, total+leastGap/2), leastGap), places, byCost}
}

func (l timeline) placesOf(trials []study.Trial) []float64 {
	places := make([]float64, len(trials))
	for i, t := range trials {
		places[i] = l.places[t.Number-1]
	}
	return places
}

// rugs marks the trials that have no result.
func (l timeline) rugs(kinds []kind) (rugs []figure.Layer) {
	for _, k := range kinds {
		if !k.hasResults() {
			rugs = append(rugs, figure.Rug{Style: k.Style, X: l.placesOf(k.trials)})
		}
	}
	return rugs
}

// steps returns a line that holds each trial's value until the next.
func (l timeline) steps(values []float64) figure.Path {
	var changes []figure.Point
	for i, v := range values {
		if !math.IsNaN(v) && (i == 0 || v != values[i-1] || i == len(values)-1) {
			changes = append(changes, figure.Point{X: l.places[i], Y: v})
		}
	}
	return staircase(changes)
}

// staircase returns a line that goes level from each point, and then straight to the next.
func staircase(corners []figure.Point) figure.Path {
	const mostSteps = 1000 // that can be told apart
	path := figure.Path{Pen: bestPen}
	corners = evenly(corners, mostSteps)
	for i, p := range corners {
		path.Points = append(path.Points, figure.Point{X: p.X, Y: corners[max(i-1, 0)].Y}, p)
	}
	return path
}

func (b *builder) progress() {
	outcomes := b.file.Modelled()
	omitted := max(len(outcomes)-insight.MostOutcomes, 0)
	outcomes = outcomes[:len(outcomes)-omitted]
	kinds, whole := b.kinds(b.trials, dotsFor(len(outcomes)))
	if len(kinds) == 0 {
		return
	}
	line := b.timeline()
	sheet := figure.Sheet{Width: figure.Wide, PlotHeight: 125, Keys: keysOf(kinds)}
	caption := []string{"Each trial's result, in the order in which the trials were made."}
	if line.byCost {
		caption[0] = "Each trial's result, against the cost of the trials up to and including it."
	}
	if len(b.Best) > 0 {
		sheet.Keys = append(sheet.Keys, figure.Key{Name: "best so far", Style: figure.Plain(bestPen)})
		caption = append(caption, only(b.rivals() != "", "The best so far is that%s.", b.rivals()))
	}
	if len(b.Best) > 0 && len(b.file.Objectives) > 1 {
		chart, remark := b.hypervolumeChart(line)
		sheet.Charts, caption = append(sheet.Charts, chart), append(caption, remark)
	}
	limited := false
	for k, o := range outcomes {
		scale := b.outcomeScale(o)
		sheet.Charts, caption = append(sheet.Charts, b.progressChart(line, o, kinds, k < len(b.file.Objectives))), append(caption, scale.remark())
		limited = limited || scale.thresholds != nil
	}
	if limited {
		sheet.Keys = append(sheet.Keys, limitKey())
	}
	if sheet.Columns = min(len(sheet.Charts), 2); len(sheet.Charts)%3 == 0 {
		sheet.Columns = 3
	}
	for i := range sheet.Columns {
		sheet.Charts[i].Layers = append(sheet.Charts[i].Layers, line.rugs(kinds)...)
	}
	b.page.Section("Progress").Figure("progress", sheet.Figure(), sentences(append(caption,
		only(!kinds[len(kinds)-1].hasResults(), "Trials with no result are marked along the top."),
		only(!whole, "A random %d trials of each kind are drawn and the others left out, but lines count them all.", dotsFor(len(outcomes))),
		only(omitted > 0, "The last %d outcomes are left out.", omitted))...))
}

func limitKey() figure.Key { return figure.Key{Name: "constraint", Style: figure.Plain(thresholdPen)} }

func (b *builder) progressChart(line timeline, o loop.Objective, kinds []kind, isObjective bool) figure.Chart {
	scale := b.outcomeScale(o)
	chart := figure.Chart{X: line.Axis, Y: scale.axis(o.Name), Layers: scale.limits(), Blank: only(math.IsNaN(scale.low), "No results yet")}
	for _, k := range kinds {
		chart.Layers = append(chart.Layers, figure.Dots{Style: k.Style, Points: points(line.placesOf(k.trials), outcomesOf(k.trials, o.Name))})
	}
	if isObjective {
		chart.Layers = append(chart.Layers, line.steps(insight.BestSoFar(b.file, b.trials, b.Best, o)))
	}
	return chart
}

func (b *builder) hypervolumeChart(line timeline) (chart figure.Chart, remark string) {
	volumes, reference := insight.Hypervolumes(b.file, b.trials, b.Best)
	chart = figure.Chart{X: line.Axis, Y: figure.Linear("Hypervolume", volumes)}
	if volumes == nil || math.IsInf(volumes[len(volumes)-1], 0) {
		chart.Blank = "Too large to measure"
		return chart, "The hypervolume is left out, as the Pareto set is too large to measure after every trial."
	}
	chart.Layers = []figure.Layer{line.steps(volumes)}
	var corner []string
	for k, objective := range b.file.Objectives {
		corner = append(corner, objective.Name+" = "+b.outcomeFormat(objective.Name, reference[k])(reference[k]))
	}
	inferred := slices.ContainsFunc(b.file.Objectives, func(o loop.Objective) bool { return o.Reference == nil })
	return chart, fmt.Sprintf("The hypervolume is measured from %s%s.", strings.Join(corner, ", "),
		only(inferred, "; where the study gives no reference, that is just beyond the present Pareto set"))
}
