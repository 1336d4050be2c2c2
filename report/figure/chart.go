package figure

import (
	"math"
	"slices"
)

// Chart is some series between two axes.
type Chart struct {
	Title  string
	X, Y   Axis
	Series []Series
	Layers []Layer
	// Blank is shown if no series has a value.
	Blank string
}

// Series is a line through samples in ascending order of X.
type Series struct {
	Style   Style
	Samples []Sample
}

// Sample is a value, or NaN for a gap in the line, with an interval whose ends may be NaN or infinite.
type Sample struct{ X, Y, Low, High float64 }

// Values returns all the numbers that series have for the vertical axis.
func Values(series []Series) (values []float64) {
	for _, s := range series {
		for _, sample := range s.Samples {
			if !math.IsNaN(sample.Y) {
				values = append(values, sample.Y, sample.Low, sample.High)
			}
		}
	}
	return values
}

// MostBands is the number of series beyond which their intervals are whiskers at the markers, as bands would hide each other.
const MostBands = 8

const tickLength, tickGap = 2.5, 1.5

var (
	axisPen = Pen{Colour: Black, Width: 0.5}
	gridPen = Pen{Colour: Faint, Width: 0.4}
)

// plot is a chart in its place.
type plot struct {
	Chart
	Box
}

func (p plot) x(value float64) float64 { return p.Left + (p.Right-p.Left)*p.X.share(value) }
func (p plot) y(value float64) float64 { return p.Bottom - (p.Bottom-p.Top)*p.Y.share(value) }

func (c Chart) blank() bool { return len(Values(c.Series)) == 0 && (c.Layers == nil || c.Blank != "") }

func (c Chart) yTicks(height float64) []tick {
	if c.blank() {
		return nil
	}
	return c.Y.ticks(height, func(Label) float64 { return 1.7 * SmallSize })
}

// xTicks returns the ticks of a horizontal axis.
func (a Axis) xTicks(width float64) []tick {
	if a.names != nil {
		return a.levelNames(width)
	}
	return a.ticks(width, func(l Label) float64 { return l.Width() + 1.2*SmallSize })
}

func (p plot) drawAxes(f *Figure) {
	frame, grid := [][]Point{{{p.Left, p.Top}, {p.Left, p.Bottom}, {p.Right, p.Bottom}}}, [][]Point{}
	for _, t := range p.X.xTicks(p.Right - p.Left) {
		x := p.x(t.value)
		t.At, t.Anchor = Point{min(x, f.Width-t.Width()/2), p.Bottom + tickLength + tickGap + SmallSize*0.6}, Middle
		frame, f.Labels = append(frame, Segment(x, p.Bottom, x, p.Bottom+tickLength)), append(f.Labels, t.Label)
	}
	for _, t := range p.yTicks(p.Bottom - p.Top) {
		y := p.y(t.value)
		t.At, t.Anchor = Point{p.Left - tickLength - tickGap, y}, End
		frame, f.Labels = append(frame, Segment(p.Left-tickLength, y, p.Left, y)), append(f.Labels, t.Label)
		grid = append(grid, Segment(p.Left, y, p.Right, y))
	}
	f.Stroke(gridPen, grid...)
	f.Stroke(axisPen, frame...)
	p.drawTurnedNames(f)
}

// drawSeries draws every band before any line.
func (p plot) drawSeries(f *Figure) {
	if p.blank() {
		f.Write(Label{At: p.Centre(), Anchor: Middle, Size: TextSize}, Wrap(p.Blank, TextSize, p.Right-p.Left)...)
	}
	for _, layer := range p.Layers {
		layer.draw(f, p)
	}
	count := len(p.Series)
	for _, s := range p.Series {
		if count <= MostBands {
			p.drawBand(f, s, uint8(min(46, 140/count)))
		}
	}
	for i, s := range p.Series {
		var lines [][]Point
		for _, stretch := range stretches(s.Samples, func(s Sample) float64 { return s.Y }) {
			lines = append(lines, p.line(stretch, func(s Sample) float64 { return s.Y }))
		}
		f.Stroke(s.Style.Pen, lines...)
		p.drawMarkers(f, s, (float64(i)+0.5)/float64(count), count > MostBands)
	}
}

func (p plot) drawBand(f *Figure, s Series, opacity uint8) {
	var bands [][]Point
	for _, stretch := range stretches(s.Samples, Sample.spread) {
		upper := p.line(stretch, func(s Sample) float64 { return s.High })
		slices.Reverse(upper)
		bands = append(bands, append(p.line(stretch, func(s Sample) float64 { return s.Low }), upper...))
	}
	colour := s.Style.Colour
	colour.A = opacity
	f.Fill(colour, bands...)
}

// spread is NaN if the sample lacks a value or an interval.
func (s Sample) spread() float64 { return s.High - s.Low + 0*s.Y }

// drawMarkers offsets a series' markers by a share of their spacing, so that those of equal series do not hide each other.
func (p plot) drawMarkers(f *Figure, s Series, offset float64, whiskers bool) {
	samples := slices.DeleteFunc(slices.Clone(s.Samples), func(s Sample) bool { return math.IsNaN(s.Y) })
	if len(samples) == 0 {
		return
	}
	var places []Point
	var intervals [][]Point
	const start = 0.2 // before which series have seldom parted
	count := max(2, math.Round(min((p.Right-p.Left)/(6*float64(len(p.Series))), 4)))
	for k := range int(count) {
		at := samples[int((start+(1-start)*(float64(k)+offset)/count)*float64(len(samples)))]
		places = append(places, Point{p.x(at.X), p.y(at.Y)})
		if whiskers && !math.IsNaN(at.spread()) {
			intervals = append(intervals, Segment(p.x(at.X), p.y(at.Low), p.x(at.X), p.y(at.High)))
		}
	}
	f.Stroke(Pen{Colour: s.Style.Colour, Width: 0.5}, intervals...)
	f.Mark(s.Style, places...)
}

// stretches splits samples wherever a figure of theirs is NaN. It keeps those of two or more.
func stretches(samples []Sample, figure func(Sample) float64) (all [][]Sample) {
	for len(samples) > 0 {
		end := slices.IndexFunc(samples, func(s Sample) bool { return math.IsNaN(figure(s)) })
		if end < 0 {
			end = len(samples)
		}
		if end > 1 {
			all = append(all, samples[:end])
		}
		samples = samples[min(end+1, len(samples)):]
	}
	return all
}

// line places a figure of each sample.
func (p plot) line(samples []Sample, figure func(Sample) float64) []Point {
	line := make([]Point, len(samples))
	for i, s := range samples {
		line[i] = Point{p.x(s.X), p.y(figure(s))}
	}
	return append(simplify(nil, line), line[len(line)-1])
}

// simplify appends a line, less its last point and those whose absence cannot be seen, by Douglas and Peucker's method.
func simplify(kept, line []Point) []Point {
	const tolerance = 0.1
	first, last := line[0], line[len(line)-1]
	dx, dy := last.X-first.X, last.Y-first.Y
	farthest, area := 0, tolerance*math.Hypot(dx, dy)
	for i, p := range line[:len(line)-1] {
		if a := math.Abs(dx*(p.Y-first.Y) - dy*(p.X-first.X)); a > area {
			farthest, area = i, a
		}
	}
	if farthest == 0 {
		return append(kept, first)
	}
	return simplify(simplify(kept, line[:farthest+1]), line[farthest:])
}
