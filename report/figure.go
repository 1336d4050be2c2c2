package report

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/bolab-project/bolab/experiments/results"
)

// Sizes, in points.
const (
	panelWidth, panelHeight   = 300, 235
	sampleWidth, sampleHeight = 30, 13
	margin                    = 8
)

// panel plots each method's progress on a problem.
func panel(r *results.Results, problem results.Problem) *plot.Plot {
	all := make(curves, len(r.Methods))
	for i, m := range r.Methods {
		all[i] = curve{styleOf(i), stepsOf(r.Runs(m.Name, problem.Name), problem)}
	}
	p := plot.New()
	p.Title.Text, p.Title.TextStyle.Font, p.Title.Padding = fmt.Sprintf("%s (%d-D)", clip(problem.Name), problem.Dim), sans(11), 4
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font, axis.Tick.Length, axis.Padding = sans(9.5), sans(8.5), 3, 3
	}
	p.X.Label.Text, p.Y.Label.Padding = "Evaluations", 3
	setLinear(&p.X, 0, float64(problem.Budget), 1)
	switch levels := all.levels(); {
	case problem.Optimum != nil:
		p.Y.Label.Text = "Regret"
		setLog(&p.Y, levels)
	case len(levels) > 0:
		p.Y.Label.Text = "Best " + clip(problem.Objectives[0].Name)
		setLinear(&p.Y, slices.Min(levels), slices.Max(levels), 0)
	}
	p.Add(&plotter.Grid{Horizontal: draw.LineStyle{Color: color.Gray{Y: 228}, Width: 0.5}}, all)
	return p
}

// clip shortens a name to fit a panel.
func clip(name string) string {
	const most = 36
	if letters := []rune(name); len(letters) > most {
		return string(letters[:most/2]) + "…" + string(letters[len(letters)-most/2:])
	}
	return name
}

// figure returns the panels in a grid, above a legend of the methods.
func figure(panels []*plot.Plot, methods []results.Method) []byte {
	columns := min(len(panels), 3)
	if len(panels) > 9 {
		columns = 4
	}
	rows := (len(panels) + columns - 1) / columns
	key := newLegend(methods, vg.Length(columns)*panelWidth)
	return svg(key.width, vg.Length(rows)*panelHeight+key.height(), func(c draw.Canvas) {
		c.FillPolygon(color.White, []vg.Point{c.Min, {X: c.Max.X}, c.Max, {Y: c.Max.Y}})
		grid := draw.Crop(c, 0, 0, key.height(), 0)
		for i, p := range panels {
			drawPanel(p, draw.Tiles{Rows: rows, Cols: columns}.At(grid, i%columns, i/columns))
		}
		key.draw(c)
	})
}

func drawPanel(p *plot.Plot, c draw.Canvas) { p.Draw(draw.Crop(c, margin, -margin, margin, -margin)) }

// legend names the methods, in as many columns as fit. gonum's has only one.
type legend struct {
	methods      []results.Method
	text         text.Style
	width, entry vg.Length
	columns      int
}

func newLegend(methods []results.Method, width vg.Length) legend {
	l := legend{methods: methods, text: text.Style{Color: color.Black, Font: sans(9.5), YAlign: text.YCenter, Handler: plot.DefaultTextHandler}}
	for _, m := range methods {
		l.entry = max(l.entry, sampleWidth+l.text.Width(m.Name)+3*margin)
	}
	l.width = max(width, l.entry)
	l.columns = min(int(l.width/l.entry), len(methods))
	return l
}

func (l legend) height() vg.Length {
	return vg.Length((len(l.methods)+l.columns-1)/l.columns)*sampleHeight + margin
}

// draw centres the legend at the foot of c.
func (l legend) draw(c draw.Canvas) {
	left := (l.width-vg.Length(l.columns)*l.entry)/2 + margin
	for i, m := range l.methods {
		corner := vg.Point{X: left + vg.Length(i%l.columns)*l.entry, Y: l.height() - vg.Length(1+i/l.columns)*sampleHeight}
		c.Rectangle = vg.Rectangle{Min: corner, Max: corner.Add(vg.Point{X: sampleWidth, Y: sampleHeight})}
		styleOf(i).Thumbnail(&c)
		c.FillText(l.text, vg.Point{X: c.Max.X + margin/2, Y: c.Center().Y}, m.Name)
	}
}

// svg returns the svg element of a drawing, which is both a whole file and fit for a page.
func svg(width, height vg.Length, paint func(draw.Canvas)) []byte {
	canvas := vgsvg.New(width, height)
	paint(draw.New(canvas))
	var file bytes.Buffer
	_, _ = canvas.WriteTo(&file) // writing to a buffer cannot fail
	element := file.Bytes()[bytes.Index(file.Bytes(), []byte("<svg")):]
	// Few computers have Liberation Sans, but Arial's letters are as wide.
	const font = `style="font-family:Liberation Sans`
	return bytes.ReplaceAll(element, []byte(font), []byte(font+",Arial,sans-serif"))
}
