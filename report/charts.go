package report

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/experiments/stats"
	"github.com/bolab-project/bolab/report/figure"
)

// series gives each method's curve its style.
func (e *experiment) series(axis stats.Axis, curves []stats.Curve) []figure.Series {
	series := make([]figure.Series, len(curves))
	for m, curve := range curves {
		series[m].Style = e.keys[m].Style
		for i, estimate := range curve {
			series[m].Samples = append(series[m].Samples, figure.Sample{X: axis.Xs[i], Y: estimate.Value, Low: estimate.Low, High: estimate.High})
		}
	}
	return series
}

// chart returns one of series along an axis, which still needs its vertical axis.
func chart(axis stats.Axis, series []figure.Series) figure.Chart {
	c, end := figure.Chart{Series: series, Blank: "No values"}, 1.0
	if len(axis.Xs) > 0 {
		end = axis.Xs[len(axis.Xs)-1]
	}
	switch axis.Unit {
	case stats.WallTime().Unit:
		c.X = timeAxis(series)
	case stats.VirtualTime().Unit:
		c.X = figure.Span("Virtual time", 0, end, 0)
	case stats.Percent:
		c.X = figure.Span("Share of the budget (%)", 0, end, 1)
	case "cost":
		c.X = figure.Span("Cost", 0, end, 0)
	default:
		c.X = figure.Span("Evaluations", 0, end, 1)
	}
	return c
}

// timeAxis covers the moments at which some series has a value.
func timeAxis(series []figure.Series) figure.Axis {
	var times []float64
	for _, s := range series {
		if i := slices.IndexFunc(s.Samples, func(s figure.Sample) bool { return !math.IsNaN(s.Y) }); i >= 0 {
			times = append(times, s.Samples[i].X, s.Samples[len(s.Samples)-1].X)
		}
	}
	return figure.Log("Wall time (s)", times, 1e-9)
}

// single returns a figure of one chart, which is narrow unless its legend would then be taller than it.
func (e *experiment) single(c figure.Chart) *figure.Figure {
	const height = 135
	sheet := figure.Sheet{Width: figure.Narrow, PlotHeight: height, Columns: 1, Keys: e.keys, Charts: []figure.Chart{c}}
	if f := sheet.Figure(); f.Height < 1.75*height {
		return f
	}
	sheet.Width, sheet.PlotHeight = figure.Wide, 1.2*height
	return sheet.Figure()
}
