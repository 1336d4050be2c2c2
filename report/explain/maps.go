package explain

import (
	"image/color"

	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

// maps is the view of a function of two inputs.
type maps struct {
	*trace.Trace
	panels []panel
	chart  figure.Chart
	// upper holds the places of the truth, the mean and the band's width.
	upper [3]figure.Box
	// values and widths shade those alike at all steps.
	values, widths ramp
}

// widthColour is that of the band's width, at its widest.
var widthColour = color.NRGBA{R: 90, G: 90, B: 90, A: 255}

func newMaps(t *trace.Trace, panels []panel) *maps {
	m := &maps{Trace: t, panels: panels, values: rampOf(truthValues(t))}
	m.chart = figure.Chart{X: inputAxis(t, 0), Y: inputAxis(t, 1), Layers: []figure.Layer{}}
	for i := range m.upper {
		left := width / 3 * float64(i)
		m.upper[i] = figure.Box{Left: left + 29, Top: top, Right: left + width/3 - 42, Bottom: panels[0].cell.Top - 14}
	}
	widths := []float64{0}
	for _, model := range models(t) {
		for i := 0; i < len(t.Grid); i += 7 { // a sample is enough for a scale
			widths = append(widths, model.High[i]-model.Low[i])
		}
	}
	m.widths = rampOf(widths)
	return m
}

func (m *maps) ground(l *layer) {
	titles := []string{"True function", "Model: mean", "Model: width of the 95% band"}
	if m.Constrained {
		titles[0] += " (hatched: not feasible)"
	}
	for i, box := range m.upper {
		l.Write(figure.Label{At: figure.Point{X: box.Centre().X, Y: box.Top - 7.5}, Anchor: figure.Middle, Size: figure.TitleSize}, titles[i])
	}
	for _, box := range m.boxes() {
		drawAxes(l.Figure, m.chart, box)
	}
	for _, box := range []figure.Box{m.upper[0], m.panels[0].plot} {
		l.Write(figure.Label{At: figure.Point{X: 6, Y: box.Centre().Y}, Anchor: figure.Middle, Size: figure.SmallSize, Upward: true}, m.chart.Y.Title)
	}
	m.drawKeys(l)
}

func (m *maps) drawKeys(l *layer) {
	blues := func(i int) color.NRGBA { return shade(figure.Blue, shades-1-i) }
	values := func(share float64) string { return value(m.Trace, m.values.value(share), 2) }
	drawKey(l.Figure, m.upper[0], blues, values)
	beyond := map[float64]string{0: "≤", 1: "≥"} // the mean can leave the function's range
	drawKey(l.Figure, m.upper[1], blues, func(share float64) string { return beyond[share] + values(share) })
	drawKey(l.Figure, m.upper[2], func(i int) color.NRGBA { return shade(widthColour, i) }, func(share float64) string { return number(m.widths.value(share), 2) })
}

// drawKey draws shades from the bottom up beside a map, with the values at some shares of the way.
func drawKey(f *figure.Figure, beside figure.Box, shade func(i int) color.NRGBA, label func(share float64) string) {
	left, bottom := beside.Right+4, beside.Bottom-9
	y := func(i int) float64 { return bottom - (bottom-beside.Top)*float64(i)/shades }
	for i := range shades {
		f.Fill(shade(i), figure.Box{Left: left, Top: beside.Top, Right: left + 5, Bottom: y(i)}.Corners())
	}
	for i := 0; i <= shades; i += 2 {
		f.Write(figure.Label{At: figure.Point{X: left + 7, Y: y(i)}, Size: figure.SmallSize}, label(float64(i)/shades))
	}
}

// boxes returns the places of all the maps.
func (m *maps) boxes() []figure.Box {
	boxes := m.upper[:]
	for _, p := range m.panels {
		boxes = append(boxes, p.plot)
	}
	return boxes
}

func (m *maps) truth(l *layer) {
	l.maps = append(l.maps, m.valueMap(m.upper[0], truthValues(m.Trace)))
	// Each stroke crosses a cell whose ends are both infeasible, and those on a diagonal join up.
	const apart = 2
	var hatching []figure.Layer
	for i, from := range m.Truth[:len(m.Truth)-m.Side] {
		column, row := i%m.Side, i/m.Side
		if (column-row)%apart != 0 || column == m.Side-1 {
			continue
		}
		if to := m.Truth[i+m.Side+1]; !from.Feasible && !to.Feasible {
			hatching = append(hatching, figure.Path{Pen: figure.Pen{Colour: widthColour, Width: 0.4}, Points: figure.Segment(from.At[0], from.At[1], to.At[0], to.At[1])})
		}
	}
	if hatching != nil {
		drawIn(l, m.chart, m.upper[0], hatching...)
	}
}

// valueMap is dark where values are low, as a map of scores is where they are high.
func (m *maps) valueMap(box figure.Box, values []float64) heatMap {
	return newHeatMap(box, figure.Blue, m.Side, func(i int) float64 { return 1 - m.values.share(values[i]) })
}

func (m *maps) model(l *layer, model *trace.Model) {
	l.maps = append(l.maps, m.valueMap(m.upper[1], model.Mean),
		newHeatMap(m.upper[2], widthColour, m.Side, func(i int) float64 { return m.widths.share(model.High[i] - model.Low[i]) }))
}

func (m *maps) scores(l *layer, p panel, v trace.Verdict) {
	heights, _ := heightsOf(v)
	shortfalls := make([]float64, len(heights))
	for i, h := range heights {
		shortfalls[i] = 1 - h
	}
	r := ramp{span: 1}
	if !v.Logarithmic {
		r = rampOf(shortfalls)
	}
	l.maps = append(l.maps, newHeatMap(p.plot, p.colour, m.Side, func(i int) float64 { return 1 - r.share(shortfalls[i]) }))
}

func (m *maps) results(l *layer, results []trace.Result) {
	for _, r := range results {
		m.mark(l, resultMarker(r.Feasible), r.At, m.boxes()...)
	}
}

func (m *maps) choice(l *layer, p panel, v trace.Verdict) {
	m.mark(l, p.marker(), v.Choice, m.upper[1], m.upper[2])
	// On its own map the highest score already has the marker's colour.
	m.mark(l, figure.Marker(p.shape, 7, figure.Black), v.Choice, p.plot)
}

func (m *maps) latest(l *layer, r trace.Result) { m.mark(l, latestMarker(), r.At, m.upper[:]...) }

func (m *maps) mark(l *layer, style figure.Style, at []float64, boxes ...figure.Box) {
	for _, box := range boxes {
		drawIn(l, m.chart, box, figure.Dots{Style: style, Points: []figure.Point{{X: at[0], Y: at[1]}}, Halo: true})
	}
}
