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
	var medians, ends []float64
	var pushes, gaps, abridged, elsewhere bool
	for _, s := range o.Slices {
		for _, p := range s.Predictions {
			medians, ends, gaps = append(medians, p.Median), append(ends, p.Low, p.High), gaps || math.IsNaN(p.Median)
		}
		axis := b.Axes[s.Parameter]
		pushes, abridged, elsewhere = pushes || axis.Pushes, abridged || axis.Abridged, elsewhere || s.Through.Number != b.Anchor.Number
	}
	scale := b.outcomeScale(o.Objective).suiting(medians)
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
		chart.Y, chart.Layers = scale.axis(o.Name, ends...), append(scale.limits(), chart.Layers...)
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
		only(len(o.Slices) < len(o.Order), "Of the %d parameters, %d are left out.", len(o.Order), len(o.Order)-len(o.Slices)), remark, scale.remark(medians...)))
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
