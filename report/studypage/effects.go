package studypage

import (
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/report/page"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
)

func (b *builder) importance(section *page.Section, id string, o insight.Outcome, trusted bool) {
	const least, most, negligible = 10, 20, 0.005
	order := slices.DeleteFunc(slices.Clone(o.Order), func(j int) bool { return j >= len(o.Importance) })
	switch {
	case b.file.Space.Dim() > insight.MostWeighed:
		section.Paragraph(fmt.Sprintf("Importance is left out for more than %d parameters, so the figures show the first ones.", insight.MostWeighed))
		return
	case o.Importance == nil:
		section.Paragraph("The model predicts the same value everywhere, so no parameter is more important than another.")
		return
	case len(order) < 2:
		return
	}
	bars, names := figure.Bars{Colour: figure.Blue}, []string{}
	if !trusted {
		bars.Colour = figure.Grey
	}
	shown, bound := order[:min(len(order), most)], false
	for len(shown) > least && o.Importance[shown[len(shown)-1]] < negligible {
		shown = shown[:len(shown)-1]
	}
	for _, j := range slices.Backward(shown) {
		label := percent(o.Importance[j]) + only(b.Axes[j].Bound, " *")
		bars.Lengths, bars.Labels = append(bars.Lengths, 100*o.Importance[j]), append(bars.Labels, label)
		names, bound = append(names, b.file.Space.Columns()[j].Name), bound || b.Axes[j].Bound
	}
	chart := figure.Chart{X: figure.Span("Total Sobol index (%)", 0, 1.18*slices.Max(bars.Lengths), 0), Y: figure.Named("", names, 90, false), Layers: []figure.Layer{bars}}
	sheet := figure.Sheet{Width: figure.Narrow, PlotHeight: max(float64(len(names))*10, min(float64(len(names))*15, 120)), Columns: 1, Charts: []figure.Chart{chart}}
	over := "the settings that may be suggested"
	if b.file.Space.Candidates() != nil {
		over = "the candidates"
	}
	section.Figure("importance"+id, sheet.Figure(), sentences(
		fmt.Sprintf("Importance for %s: the share of the variance of the model's prediction, over %s%s, in which each parameter has a part.",
			o.Name, over, only(b.file.Fidelity != nil, " at %s", b.atFidelity(b.Fidelity))),
		"What parameters do together counts for each of them, so the shares need not add up to 100%.",
		only(bound, "A parameter marked * can hardly change unless others do, so its share includes the effect of their giving way."),
		only(len(order) > len(shown), "Of the %d parameters, the least important %d are left out.", len(order), len(order)-len(shown)),
		only(!trusted, "The bars are grey because the model has not been shown to beat the mean.")))
}

// anchorWords says through which setting the slices go.
func (b *builder) anchorWords() string {
	role := "the best"
	switch several := len(b.file.Objectives) > 1; {
	case len(b.Best) == 0:
		role = "the nearest to feasible"
	case several:
		role = "the most balanced of the " + only(b.Predicted != nil, "predicted ") + "Pareto set"
	case b.Predicted != nil:
		role = "the best predicted"
	}
	return fmt.Sprintf("trial %d (%s)%s", b.Anchor.Number, role, only(b.file.Fidelity != nil, ", at %s", b.atFidelity(b.Fidelity)))
}

var (
	modelCurve  = figure.Curve{Pen: figure.Pen{Colour: figure.Blue, Width: 1.2}, Band: 48}
	anchorStyle = figure.Marker(figure.Star, 5.5, figure.Vermillion)
)

// resultStyle is faint unless the results lie on the slice.
func (b *builder) resultStyle() figure.Style {
	if b.file.Space.Dim() == 1 {
		return figure.Marker(figure.Disc, 3, figure.Black)
	}
	return figure.Marker(figure.Disc, 1.8, figure.Grey)
}

// backdrop returns the results that are drawn behind the model.
func (b *builder) backdrop() (trials []study.Trial, remark string) {
	const most = 150
	return insight.Sample(b.Ranked, 1, most), only(len(b.Ranked) > most, "A random %d of the results are drawn.", most)
}

func (b *builder) slices(section *page.Section, id string, o insight.Outcome) {
	if len(o.Slices) == 0 {
		return
	}
	scale := b.outcomeScale(o.Objective)
	var predictions []float64
	var pushes, gaps, abridged, elsewhere bool
	for _, s := range o.Slices {
		for _, p := range s.Predictions {
			predictions, gaps = append(predictions, p.Low, p.High), gaps || math.IsNaN(p.Median)
		}
		axis := b.Axes[s.Parameter]
		pushes, abridged, elsewhere = pushes || axis.Pushes, abridged || axis.Abridged, elsewhere || s.Through.Number != b.Anchor.Number
	}
	sheet := figure.Sheet{Width: figure.Wide, PlotHeight: 88, Columns: min(len(o.Slices), 3), Keys: []figure.Key{
		{Name: "prediction", Style: figure.Plain(modelCurve.Pen)}, bandKey("95% band", modelCurve),
		{Name: "setting held", Style: anchorStyle}, {Name: "results", Style: b.resultStyle()},
	}}
	if len(o.Slices) < 3 || len(o.Slices) == 4 {
		sheet.Columns, sheet.PlotHeight = min(len(o.Slices), 2), 120
	}
	if scale.thresholds != nil {
		sheet.Keys = append(sheet.Keys, limitKey())
	}
	results, remark := b.backdrop()
	for _, s := range o.Slices {
		chart := b.sliceChart(s, results, o.Name)
		chart.Y, chart.Layers = scale.axis(o.Name, predictions...), append(scale.limits(), chart.Layers...)
		sheet.Charts = append(sheet.Charts, chart)
	}
	section.Figure("slices"+id, sheet.Figure(), sentences(
		fmt.Sprintf("The model's median of the true %s, with its 95%% band, as one parameter changes from the setting of %s.", o.Name, b.anchorWords()),
		only(b.file.Space.Dim() > 1, "The grey results differ in the other parameters too, so they need not follow the line."),
		only(pushes, "Where a constraint ties the parameters, the others give way as little as they can."),
		only(gaps, "Settings that break a constraint on the parameters are left blank."),
		only(b.file.Space.Candidates() != nil, "The settings need not be among the candidates."),
		only(elsewhere, "A parameter that is inactive in that trial starts from the best one that has it."),
		only(abridged, "Of a long list of values, those of the best results are shown."),
		only(len(o.Slices) < len(o.Order), "Of the %d parameters, %d are left out.", len(o.Order), len(o.Order)-len(o.Slices)), remark, scale.remark()))
}

func (b *builder) sliceChart(s insight.Slice, results []study.Trial, name string) figure.Chart {
	j := s.Parameter
	values := parametersOf(results, j)
	x := b.parameterScale(j, slices.Concat(values, s.Values))
	chart := figure.Chart{X: x.Axis, Layers: []figure.Layer{figure.Dots{Style: b.resultStyle(), Points: points(x.places(values), outcomesOf(results, name))}}}
	if s.Through.Number != b.Anchor.Number {
		chart.X.Title += fmt.Sprintf(" (from trial %d)", s.Through.Number)
	}
	curve, medians := modelCurve, figure.Dots{Style: figure.Marker(figure.Disc, 3.6, figure.Blue)}
	for i, p := range s.Predictions {
		at := x.place(s.Values[i])
		curve.Samples = append(curve.Samples, figure.Sample{X: at, Y: p.Median, Low: p.Low, High: p.High})
		medians.Points = append(medians.Points, figure.Point{X: at, Y: p.Median})
	}
	if b.Axes[j].Discrete {
		pen := modelCurve.Pen
		pen.Width, pen.Colour.A = min(100/float64(len(s.Values)), 10), modelCurve.Band
		chart.Layers = append(chart.Layers, figure.Whiskers{Pen: pen, Samples: curve.Samples}, medians)
	} else {
		chart.Layers = append(chart.Layers, curve)
	}
	chart.Layers = append(chart.Layers, figure.Dots{Style: anchorStyle, Halo: true, Points: []figure.Point{{X: x.place(s.Held), Y: s.Centre}}})
	return chart
}

func (b *builder) contours(section *page.Section, id string, o insight.Outcome, isObjective bool) {
	if len(o.Surfaces) == 0 || o.Importance == nil && b.file.Space.Dim() <= insight.MostWeighed {
		return
	}
	var medians []float64
	pushes := false
	for _, s := range o.Surfaces {
		medians = append(medians, slices.Concat(s.Medians...)...)
		pushes = pushes || b.Axes[s.Across].Pushes || b.Axes[s.Up].Pushes
	}
	shades := figure.Shades{Axis: b.outcomeScale(o.Objective).fitted(o.Name, medians), Falling: isObjective && !o.Maximize}
	results, remark := b.backdrop()
	dots := figure.Marker(figure.Disc, 1.6, figure.Black)
	sheet := figure.Sheet{Width: figure.Wide, PlotHeight: 120, Columns: len(o.Surfaces), Keys: []figure.Key{{Name: "setting held", Style: anchorStyle}, {Name: "results", Style: dots}}}
	if len(o.Surfaces) == 1 {
		sheet.Width, sheet.PlotHeight = 0.7*figure.Wide, 190
	}
	for _, s := range o.Surfaces {
		x, y := b.parameterScale(s.Across, parametersOf(results, s.Across)), b.parameterScale(s.Up, parametersOf(results, s.Up))
		place := func(trials ...study.Trial) []figure.Point {
			return points(x.places(parametersOf(trials, s.Across)), y.places(parametersOf(trials, s.Up)))
		}
		sheet.Charts = append(sheet.Charts, figure.Chart{X: x.Axis, Y: y.Axis, Layers: []figure.Layer{
			b.contourMap(s, x, y, shades),
			figure.Dots{Style: dots, Halo: true, Points: place(results...)}, figure.Dots{Style: anchorStyle, Halo: true, Points: place(b.Anchor)},
		}})
	}
	f := sheet.Figure()
	shades.AddKey(f)
	section.Figure("contours"+id, f, sentences(
		fmt.Sprintf("The model's median of %s over pairs of %sparameters, with the others as in %s.", o.Name, only(o.Importance != nil, "the most important "), b.anchorWords()),
		only(pushes, "Parameters that a constraint ties to them give way."), only(isObjective, "Darker is better."), only(!isObjective, "Darker is higher."),
		only(slices.ContainsFunc(medians, math.IsNaN), "In the white parts no setting was found that meets the constraints on the parameters."),
		"Far from the dots the model is guessing.", remark))
}

// contourMap gives each value of a discrete parameter a stripe of its own.
func (b *builder) contourMap(s insight.Surface, x, y parameterScale, shades figure.Shades) figure.Contours {
	grid := func(j int, scale parameterScale, values []float64) (lines []float64, sources []int) {
		for i, at := range scale.places(values) {
			if b.Axes[j].Discrete {
				lines, sources = append(lines, at-0.5, at+0.5), append(sources, i, i)
			} else {
				lines, sources = append(lines, at), append(sources, i)
			}
		}
		return lines, sources
	}
	c := figure.Contours{Shades: shades}
	var columns, rows []int
	c.X, columns = grid(s.Across, x, s.X)
	c.Y, rows = grid(s.Up, y, s.Y)
	for _, i := range rows {
		row := make([]float64, len(columns))
		for k, j := range columns {
			row[k] = s.Medians[i][j]
		}
		c.Values = append(c.Values, row)
	}
	return c
}
