package figure

import (
	"image/color"
	"math"
)

// Layer is something that a chart draws under its series. Its points are in the units of the axes.
type Layer interface {
	draw(f *Figure, p plot)
}

// Grey is the colour of what is there only for comparison.
var Grey = color.NRGBA{140, 140, 140, 255}

// Shape is that of a marker.
type Shape int

// The shapes.
const (
	Disc Shape = iota
	Ring
	Square
	Triangle
	Diamond
	Cross
	Star
)

// Marker returns a style with no line, whose marker is about so far across.
func Marker(shape Shape, size float64, colour color.NRGBA) Style {
	m := [...]marker{
		Disc:     {10, 0, [2]float64{1, 1}, false},
		Ring:     {10, 0, [2]float64{1.1, 1.1}, true},
		Square:   {4, 0.125, [2]float64{1.2, 1.2}, true},
		Triangle: {3, 0.5, [2]float64{1.3, 1.3}, false},
		Diamond:  {4, 0, [2]float64{1.3, 1.3}, false},
		Cross:    {8, 0.125, [2]float64{1.6, 0.5}, false},
		Star:     {10, 0, [2]float64{1.5, 0.65}, false},
	}[shape]
	m.radii = [2]float64{m.radii[0] * size / 2, m.radii[1] * size / 2}
	return Style{Pen{Colour: colour}, m}
}

// Plain returns a style with no marker.
func Plain(pen Pen) Style { return Style{pen, marker{corners: 2}} }

// Dots is a marker at each of some points. Those with a NaN are left out.
type Dots struct {
	Style  Style
	Points []Point
	// Halo sets the markers off from a dark ground.
	Halo bool
}

func (d Dots) draw(f *Figure, p plot) {
	var places []Point
	for _, at := range d.Points {
		if !math.IsNaN(at.X) && !math.IsNaN(at.Y) {
			places = append(places, Point{p.x(at.X), p.y(at.Y)})
		}
	}
	if halo := d.Style; d.Halo {
		radii := &halo.marker.radii
		halo.Colour, *radii = White, [2]float64{1.2*radii[0] + 0.3, 1.2*radii[1] + 0.3}
		f.Mark(halo, places...)
	}
	f.Mark(d.Style, places...)
}

// Rug is markers above a chart that has no title, for what has a place on the horizontal axis only.
type Rug struct {
	Style Style
	X     []float64
}

func (r Rug) draw(f *Figure, p plot) {
	places := make([]Point, len(r.X))
	for i, x := range r.X {
		places[i] = Point{p.x(x), p.Top - SmallSize/2}
	}
	f.Mark(r.Style, places...)
}

// Path is a line through some points. An infinite value stands for that end of its axis.
type Path struct {
	Pen    Pen
	Points []Point
}

func (l Path) draw(f *Figure, p plot) {
	samples := make([]Sample, len(l.Points))
	for i, at := range l.Points {
		samples[i] = Sample{X: at.X, Y: at.Y}
	}
	Curve{Pen: l.Pen, Samples: samples}.draw(f, p)
}

// Curve is like a [Series] with no markers, whose band has the given opacity.
type Curve struct {
	Pen     Pen
	Samples []Sample
	Band    uint8
}

func (c Curve) draw(f *Figure, p plot) {
	if c.Band > 0 {
		p.drawBand(f, Series{Style{Pen: c.Pen}, c.Samples}, c.Band)
	}
	var lines [][]Point
	for _, stretch := range stretches(c.Samples, func(s Sample) float64 { return s.Y }) {
		if c.Pen.Width > 0 {
			lines = append(lines, p.line(stretch, func(s Sample) float64 { return s.Y }))
		}
	}
	f.Stroke(c.Pen, lines...)
}

// Whiskers is the intervals of some samples, each as a line of its own.
type Whiskers struct {
	Pen     Pen
	Samples []Sample
}

func (w Whiskers) draw(f *Figure, p plot) {
	var lines [][]Point
	for _, s := range w.Samples {
		if !math.IsNaN(s.spread()) {
			lines = append(lines, Segment(p.x(s.X), p.y(s.Low), p.x(s.X), p.y(s.High)))
		}
	}
	f.Stroke(w.Pen, lines...)
}

// Bars is a bar from the left edge for each name on the vertical axis, with a label at its end.
type Bars struct {
	Colour  color.NRGBA
	Lengths []float64
	Labels  []string
}

func (b Bars) draw(f *Figure, p plot) {
	const thickness = 0.64
	var bars [][]Point
	for i, length := range b.Lengths {
		bar := Box{p.Left, p.y(float64(i) + thickness/2), p.x(length), p.y(float64(i) - thickness/2)}
		label := Label{Text: b.Labels[i], At: Point{bar.Right + 2*tickGap, bar.Centre().Y}, Size: SmallSize}
		f.clear(label)
		bars, f.Labels = append(bars, bar.Corners()), append(f.Labels, label)
	}
	f.Fill(b.Colour, bars...)
}

// clear fades what has been drawn where a level label is to go.
func (f *Figure) clear(l Label) {
	left := l.At.X - float64(l.Anchor)*l.Width()
	f.Fill(color.NRGBA{255, 255, 255, 215}, Box{left - 1, l.At.Y - 0.55*l.Size, left + l.Width() + 1, l.At.Y + 0.5*l.Size}.Corners())
}
