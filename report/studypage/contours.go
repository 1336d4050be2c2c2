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
	shades := figure.Shades{Axis: b.outcomeScale(o.Objective).suiting(medians).fitted(o.Name, medians), Falling: isObjective && !o.Maximize}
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
