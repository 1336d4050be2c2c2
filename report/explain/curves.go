package explain

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

const bandOpacity = 50

// curves is the view of a function of one input.
type curves struct {
	*trace.Trace
	panels []panel
	// main is the chart in box, from low to high, and score that of every panel.
	main, score figure.Chart
	box         figure.Box
	low, high   float64
}

func newCurves(t *trace.Trace, panels []panel) *curves {
	c := &curves{Trace: t, panels: panels, box: figure.Box{Left: 36, Top: top - 4, Right: width - 15, Bottom: panels[0].cell.Top - 15}}
	c.low, c.high = valueRange(t)
	c.main = figure.Chart{X: inputAxis(t, 0), Y: figure.Span("", c.low, c.high, 0), Layers: []figure.Layer{}}
	c.score = figure.Chart{X: c.main.X, Y: figure.Span("", 0, 1.08, 0)}
	return c
}

// valueRange returns one range for all steps. It holds the function and the results, and as much of the bands as does not flatten those.
func valueRange(t *trace.Trace) (low, high float64) {
	values := truthValues(t)
	for _, r := range t.Known(len(t.Steps)) {
		values = append(values, r.Value)
	}
	least, most := slices.Min(values), slices.Max(values)
	span := most - least
	low, high = least-0.12*span, most+0.06*span
	for _, m := range models(t) {
		low, high = min(low, slices.Min(m.Low)), max(high, slices.Max(m.High))
	}
	return max(low, least-0.4*span), min(high, most+0.15*span)
}

func (c *curves) ground(l *layer) {
	drawAxes(l.Figure, c.main, c.box)
	for _, p := range c.panels {
		drawAxes(l.Figure, c.score, p.plot)
	}
}

func (c *curves) truth(l *layer) { drawIn(l, c.main, c.box, c.line(truthPen, truthValues(c.Trace))) }

// line returns a curve through values on the grid, which breaks off where it leaves the chart.
func (c *curves) line(pen figure.Pen, values []float64) figure.Curve {
	curve := figure.Curve{Pen: pen}
	for i, v := range values {
		around := values[max(i-1, 0):min(i+2, len(values))]
		if slices.Max(around) < c.low || slices.Min(around) > c.high {
			v = math.NaN()
		}
		curve.Samples = append(curve.Samples, figure.Sample{X: c.Grid[i][0], Y: v})
	}
	return curve
}

func (c *curves) model(l *layer, m *trace.Model) {
	band := figure.Curve{Pen: figure.Pen{Colour: figure.Blue}, Band: bandOpacity}
	for i, at := range c.Grid {
		band.Samples = append(band.Samples, figure.Sample{X: at[0], Y: m.Mean[i], Low: m.Low[i], High: m.High[i]})
	}
	best := figure.Path{Pen: bestPen, Points: figure.Segment(math.Inf(-1), m.Best, math.Inf(1), m.Best)}
	drawIn(l, c.main, c.box, band, best, c.line(meanPen, m.Mean))
}

func (c *curves) scores(l *layer, p panel, v trace.Verdict) {
	heights, chosen := heightsOf(v)
	curve := figure.Curve{Pen: figure.Pen{Colour: p.colour, Width: 1.1}, Band: bandOpacity}
	for i, at := range c.Grid {
		curve.Samples = append(curve.Samples, figure.Sample{X: at[0], Y: heights[i], High: heights[i]})
	}
	// The peak can be narrower than the grid.
	i := slices.IndexFunc(curve.Samples, func(s figure.Sample) bool { return s.X >= v.Choice[0] })
	curve.Samples = slices.Insert(curve.Samples, i, figure.Sample{X: v.Choice[0], Y: chosen, High: chosen})
	drawIn(l, c.score, p.plot, curve, figure.Dots{Style: p.marker(), Points: []figure.Point{{X: v.Choice[0], Y: chosen}}, Halo: true})
	if v.Bound != nil {
		drawIn(l, c.main, c.box, c.line(boundPen(), v.Bound))
	}
}

func (c *curves) results(l *layer, results []trace.Result) {
	for _, r := range results {
		c.mark(l, resultMarker(r.Feasible), r)
	}
}

// choice draws a line across the main chart, with the markers of the acquisitions one above the other.
func (c *curves) choice(l *layer, p panel, v trace.Verdict) {
	x, y := v.Choice[0], c.high-(c.high-c.low)*0.07*float64(p.Acquisition)
	pen := figure.Pen{Colour: p.colour, Width: 0.7, Dashes: []float64{1, 1.5}}
	if p.drives {
		pen.Dashes = nil
	}
	drawIn(l, c.main, c.box, figure.Path{Pen: pen, Points: figure.Segment(x, c.low, x, y)},
		figure.Dots{Style: p.marker(), Points: []figure.Point{{X: x, Y: y}}, Halo: true})
}

func (c *curves) latest(l *layer, r trace.Result) { c.mark(l, latestMarker(), r) }

func (c *curves) mark(l *layer, style figure.Style, r trace.Result) {
	drawIn(l, c.main, c.box, figure.Dots{Style: style, Points: []figure.Point{{X: r.At[0], Y: r.Value}}, Halo: true})
}
