package figure

import (
	"math"
	"slices"
)

// Parallel is parallel coordinates: upright axes side by side, across which each record is a line.
type Parallel struct {
	// Axes holds two or more.
	Axes []Axis
	// Bundles are drawn in order, and the legend lists them from the last.
	Bundles []Bundle
	// Absent labels the place below an axis for the records that have NaN on it.
	Absent string
}

// Bundle is some records that are drawn alike.
type Bundle struct {
	Name string
	Pen  Pen
	// Records holds a value for each axis.
	Records [][]float64
}

// Figure lays out the axes across a [Wide] figure.
func (c Parallel) Figure() *Figure {
	const height, drop = 150.0, 14.0
	f := &Figure{Width: Wide}
	var keys []Key
	for _, b := range slices.Backward(c.Bundles) {
		keys = append(keys, Key{b.Name, Plain(b.Pen)})
	}
	f.drawLegend(keys)
	left := max(Wide/float64(2*len(c.Axes)), c.Axes[0].nameWidth()+2*tickLength, 5*SmallSize)
	room := (Wide - left) / (float64(len(c.Axes)) - 0.5)
	titles, lines := make([][]string, len(c.Axes)), 0
	for j, a := range c.Axes {
		titles[j] = Wrap(shorten(a.Title, TextSize, 3*room), TextSize, room-nameGap)
		lines = max(lines, len(titles[j]))
	}
	top := f.Height + linesHeight(lines, TextSize) + 7
	place := func(j int, value float64) Point {
		at := Point{left + room*float64(j), top + height + drop}
		if !math.IsNaN(value) {
			at.Y = top + height*(1-c.Axes[j].share(value))
		}
		return at
	}
	gaps := c.drawRecords(f, place)
	for j, a := range c.Axes {
		ticks := a.ticks(height, func(Label) float64 { return 2.5 * SmallSize })
		if gaps[j] {
			ticks = append(ticks, tick{math.NaN(), Label{Text: c.Absent, Size: SmallSize}})
		}
		x := place(j, 0).X
		marks := [][]Point{Segment(x, top, x, top+height)}
		for _, t := range ticks {
			y := place(j, t.value).Y
			if t.At, t.Anchor = (Point{x - tickLength - tickGap, y}), End; a.words && j > 0 {
				t.Text = shorten(t.Text, SmallSize, room-2*tickLength)
			}
			f.clear(t.Label)
			marks, f.Labels = append(marks, Segment(x-tickLength, y, x, y)), append(f.Labels, t.Label)
			f.Height = max(f.Height, y+SmallSize, top+height+SmallSize)
		}
		f.Stroke(axisPen, marks...)
		f.Write(Label{At: Point{x, top - 5 - linesHeight(len(titles[j]), TextSize)/2}, Anchor: Middle, Size: TextSize}, titles[j]...)
	}
	return f
}

// drawRecords reports for each axis whether some record has no value on it.
func (c Parallel) drawRecords(f *Figure, place func(axis int, value float64) Point) []bool {
	gaps := make([]bool, len(c.Axes))
	for _, b := range c.Bundles {
		for _, record := range b.Records {
			line := make([]Point, len(record))
			for j, value := range record {
				line[j], gaps[j] = place(j, value), gaps[j] || math.IsNaN(value)
			}
			f.Stroke(b.Pen, line) // one by one, so that a crowd is darker
		}
	}
	return gaps
}
