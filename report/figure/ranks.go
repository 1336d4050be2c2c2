package figure

import (
	"slices"
	"strconv"
)

// RankDiagram is a critical-difference diagram.
type RankDiagram struct {
	// Names and their mean Ranks are in order from the best. There are at least two.
	Names []string
	Ranks []float64
	// CriticalDifference is drawn as a ruler, if the axis is as long.
	CriticalDifference float64
	// Differ reports whether two of the names are told apart.
	Differ func(i, k int) bool
}

// groups returns the first and last index of each longest stretch of names that are not told apart.
func (d RankDiagram) groups() (groups [][2]int) {
	reached := 0
	for first := range d.Names {
		last := max(first, reached)
		for last+1 < len(d.Names) && !d.Differ(first, last+1) {
			last++
		}
		if last > max(first, reached) {
			groups, reached = append(groups, [2]int{first, last}), last
		}
	}
	return groups
}

// Figure lays out the diagram: the better half of the names on the left of the axis, and the rest on the right.
func (d RankDiagram) Figure() *Figure {
	const mostLabel, reach, axisY, barGap = 130.0, 26.0, 34.0, 4.5
	f, count := &Figure{Width: Wide}, len(d.Names)
	labelWidth := min(widest(d.Names, TextSize), mostLabel)
	left := max(labelWidth+reach+4, Wide/5)
	p := plot{Chart{X: Span("", 1, float64(count), 1)}, Box{left, axisY, Wide - left, axisY}}
	d.drawAxis(f, p)
	groups := d.groups()
	var leaders, bars [][]Point
	half := (count + 1) / 2
	for side, indices := range [][2]int{{0, half}, {half, count}} {
		y := axisY + barGap*float64(len(groups)+1)
		edge, outward, anchor := p.Left-reach, -1.0, End
		if side == 1 {
			edge, outward, anchor = p.Right+reach, 1, Start
		}
		for row := range indices[1] - indices[0] {
			i := []int{row, count - 1 - row}[side]
			lines := Wrap(d.Names[i], TextSize, labelWidth)
			height := linesHeight(len(lines), TextSize) + 3
			x, middle := p.x(d.Ranks[i]), y+height/2+2
			leaders = append(leaders, []Point{{x, axisY}, {x, middle}, {edge, middle}})
			f.Write(Label{At: Point{edge + 3*outward, middle}, Anchor: anchor, Size: TextSize}, lines...)
			f.Write(Label{At: Point{edge - 11*outward, middle - 0.65*SmallSize}, Anchor: Middle, Size: SmallSize}, strconv.FormatFloat(d.Ranks[i], 'f', 2, 64))
			y += height
		}
		f.Height = max(f.Height, y+3)
	}
	for g, group := range groups {
		y := axisY + barGap*float64(g+1)
		bars = append(bars, Segment(p.x(d.Ranks[group[0]])-2, y, p.x(d.Ranks[group[1]])+2, y))
	}
	f.Stroke(axisPen, leaders...)
	f.Stroke(Pen{Colour: Blue, Width: 2.2}, bars...)
	return f
}

// drawAxis draws the scale of ranks along the top of p, and the ruler above it.
func (d RankDiagram) drawAxis(f *Figure, p plot) {
	lines, count := [][]Point{Segment(p.Left, p.Top, p.Right, p.Top)}, len(d.Names)
	stride := int(roundUp(max(1, float64(count)/15)))
	for rank := 1; rank <= count; rank++ {
		if x := p.x(float64(rank)); rank%stride == 0 || rank == 1 && stride != 2 {
			lines = append(lines, Segment(x, p.Top, x, p.Top-tickLength))
			f.Write(Label{At: Point{x, p.Top - tickLength - tickGap - 0.6*SmallSize}, Anchor: Middle, Size: SmallSize}, strconv.Itoa(rank))
		}
	}
	const y = 14.0
	title := Label{Text: "Critical difference " + strconv.FormatFloat(d.CriticalDifference, 'f', 2, 64), At: Point{p.Left, y - 7}, Size: TextSize}
	if end := p.x(1 + d.CriticalDifference); d.CriticalDifference <= float64(count-1) {
		lines = slices.Concat(lines, [][]Point{Segment(p.Left, y, end, y), Segment(p.Left, y-2, p.Left, y+2), Segment(end, y-2, end, y+2)})
	} else {
		title.Text, title.At.Y = title.Text+", longer than the axis", y
	}
	f.Labels = append(f.Labels, title)
	f.Stroke(axisPen, lines...)
}
