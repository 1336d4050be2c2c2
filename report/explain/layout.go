package explain

import (
	"image/color"
	"slices"

	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

// The size of the picture, in points. A laptop shows it at about two pixels to the point.
const width, height = 560.0, 276.0

// The upper row of plots starts at top, and the lower ends at foot.
const top, foot = 27.0, height - 33

// look is how an acquisition is told from the others, with or without colour.
type look struct {
	name, title string
	colour      color.NRGBA
	shape       figure.Shape
}

func lookOf(a trace.Acquisition) look {
	return [...]look{
		trace.PI:    {"PI", "PI: probability of improvement", figure.StyleOf(3).Colour, figure.Triangle},
		trace.EI:    {"EI", "EI: expected improvement", figure.Vermillion, figure.Diamond},
		trace.UCB:   {"UCB", "", figure.StyleOf(4).Colour, figure.Square},
		trace.Other: {"", "", figure.StyleOf(5).Colour, figure.Ring},
	}[a]
}

func (l look) marker() figure.Style { return figure.Marker(l.shape, 6.5, l.colour) }

// The marks of results, and the lines of a function of one input.
var (
	truthPen = figure.Pen{Colour: figure.Black, Width: 0.8, Dashes: []float64{3, 2}}
	meanPen  = figure.Pen{Colour: figure.Blue, Width: 1.4}
	bestPen  = figure.Pen{Colour: figure.Grey, Width: 0.6}
)

func resultMarker(feasible bool) figure.Style {
	if feasible {
		return figure.Marker(figure.Disc, 4, figure.Black)
	}
	return figure.Marker(figure.Cross, 4, figure.Black)
}

func latestMarker() figure.Style { return figure.Marker(figure.Star, 8, figure.Black) }

func boundPen() figure.Pen { return figure.Pen{Colour: lookOf(trace.UCB).colour, Width: 1} }

// panel is an acquisition's place in the lower row.
type panel struct {
	trace.Acquisition
	look
	// plot lies within cell, which also holds its title and caption.
	cell, plot figure.Box
	drives     bool
}

func panelsOf(t *trace.Trace) []panel {
	panels := make([]panel, max(t.Driver, trace.UCB)+1)
	head, left, right := 176.0, 14.0, 14.0
	if len(t.Inputs) == 2 {
		head, left, right = 151, 28, 22
	}
	for i := range panels {
		a, across := trace.Acquisition(i), width/float64(len(panels))
		cell := figure.Box{Left: float64(i)*across + 1, Top: head - 15, Right: float64(i+1)*across - 1, Bottom: height - 1}
		panels[i] = panel{a, lookOf(a), cell, figure.Box{Left: cell.Left + left, Top: head, Right: cell.Right - right, Bottom: foot}, a == t.Driver}
	}
	if t.Driver == trace.Other {
		panels[trace.Other].name, panels[trace.Other].title = shortName(t), t.Acquisition
	}
	return panels
}

// drawGround frames the panel that drives the run.
func (p panel) drawGround(f *figure.Figure) {
	if corners := p.cell.Corners(); p.drives {
		f.Stroke(figure.Pen{Colour: p.colour, Width: 1}, append(corners, corners[:2]...))
	}
	if p.title != "" {
		p.drawTitle(f, p.title)
	}
}

func (p panel) drawTitle(f *figure.Figure, title string) {
	p.write(f, p.plot.Top-7.5, figure.TitleSize, title)
}

func (p panel) drawCaption(l *layer, t *trace.Trace, m *trace.Model) {
	v, verb := m.Verdict(p.Acquisition, l.beta), "would choose "
	if p.drives && (l.beta == anyBeta || l.beta == t.Beta) {
		verb = "chooses "
	}
	p.write(l.Figure, foot+17, figure.TextSize, verb+place(t, v.Choice))
	p.write(l.Figure, foot+26, figure.TextSize, reason(t, p.Acquisition, m, v))
}

func (p panel) write(f *figure.Figure, y, size float64, text string) {
	label := figure.Label{Text: text, At: figure.Point{X: p.cell.Centre().X, Y: y}, Anchor: figure.Middle, Size: size}
	f.Labels = append(f.Labels, label.Fitted(p.cell.Right-p.cell.Left-4))
}

// legend returns a picture that has only its keys.
func legend(t *trace.Trace, panels []panel) *figure.Figure {
	var keys []figure.Key
	line := func(name string, pen figure.Pen) {
		style := figure.Marker(figure.Disc, 0, pen.Colour)
		style.Pen = pen
		keys = append(keys, figure.Key{Name: name, Style: style})
	}
	if len(t.Inputs) == 1 {
		line("true function", truthPen)
		line("mean", meanPen)
		line("95% band", figure.Pen{Colour: figure.Tint(figure.Blue, bandOpacity/255.0), Width: 6})
		line("to beat", bestPen)
		line("UCB’s bound", boundPen())
	}
	keys = append(keys, figure.Key{Name: "results", Style: resultMarker(true)})
	if t.Constrained {
		keys = append(keys, figure.Key{Name: "not feasible", Style: resultMarker(false)})
	}
	keys = append(keys, figure.Key{Name: "new", Style: latestMarker()})
	for _, p := range panels {
		name := figure.Label{Text: p.name, Size: figure.TextSize}.Fitted(42).Text
		keys = append(keys, figure.Key{Name: name, Style: p.marker()})
	}
	f := figure.Sheet{Width: width, Columns: 1, Keys: keys}.Figure()
	f.Height = height
	return f
}

// drawAxes draws a chart's axes, with the name of the horizontal one at its end.
func drawAxes(f *figure.Figure, c figure.Chart, box figure.Box) {
	c.DrawAxes(f, box)
	name := figure.Label{Text: c.X.Title, At: figure.Point{X: box.Right + 4, Y: box.Bottom - 1}, Size: figure.SmallSize}
	f.Labels = append(f.Labels, name)
}

// drawIn draws some layers of a chart in a box.
func drawIn(l *layer, c figure.Chart, box figure.Box, content ...figure.Layer) {
	c.Layers = content
	c.DrawContent(l.Figure, box)
}

func inputAxis(t *trace.Trace, j int) figure.Axis {
	return figure.Span(t.Inputs[j].Name, t.Inputs[j].Low, t.Inputs[j].High, 0)
}

func truthValues(t *trace.Trace) []float64 {
	values := make([]float64, len(t.Truth))
	for i, r := range t.Truth {
		values[i] = r.Value
	}
	return values
}

// models returns those of the steps that have one.
func models(t *trace.Trace) (all []*trace.Model) {
	for _, step := range t.Steps {
		all = append(all, step.Model)
	}
	return slices.DeleteFunc(all, func(m *trace.Model) bool { return m == nil })
}
