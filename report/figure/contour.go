package figure

import (
	"image/color"
	"math"
	"slices"
)

// Shades colours values in equal steps along an axis, from light to dark blue.
type Shades struct {
	Axis Axis
	// Falling makes the low values the dark ones.
	Falling bool
}

const shadeCount = 10

// depth returns a value's place among the shades, of which the whole part is the one that it gets.
func (s Shades) depth(value float64) float64 {
	if s.Falling {
		return shadeCount * (1 - s.Axis.share(value))
	}
	return shadeCount * s.Axis.share(value)
}

func shade(i int) color.NRGBA { return Tint(Blue, 0.1+0.9*float64(i)/(shadeCount-1)) }

// AddKey puts the shades, with their axis, at the foot of a figure.
func (s Shades) AddKey(f *Figure) {
	const width, height = 200.0, 6.0
	p := plot{Chart{X: s.Axis}, Box{(f.Width - width) / 2, f.Height + 3, (f.Width + width) / 2, f.Height + 3 + height}}
	for i := range shadeCount {
		left := p.Left + width*float64(i)/shadeCount
		if s.Falling {
			i = shadeCount - 1 - i
		}
		f.Fill(shade(i), Box{left, p.Top, p.Right, p.Bottom}.Corners())
	}
	p.drawAxes(f)
	title := shorten(s.Axis.Title, TextSize, p.Left-2*nameGap)
	f.Write(Label{At: Point{p.Left - 2*nameGap, p.Centre().Y}, Anchor: End, Size: TextSize}, title)
	f.Height = p.Bottom + tickLength + tickGap + leading*SmallSize + 3
}

// Contours is a filled contour map. It interpolates between the values on a grid, and
// leaves blank each cell with a NaN at a corner. A line of the grid that comes twice makes a step.
type Contours struct {
	Shades Shades
	// X and Y ascend, and Values holds a row along X for each Y.
	X, Y   []float64
	Values [][]float64
}

// corner is a point of the grid in its place.
type corner struct {
	Point
	depth float64
}

// draw paints over the chart's grid, and each shade over the lighter ones, so that no gaps show between them.
func (c Contours) draw(f *Figure, p plot) {
	corners := make([][]corner, len(c.Y))
	for i, y := range c.Y {
		for j, x := range c.X {
			corners[i] = append(corners[i], corner{Point{p.x(x), p.y(y)}, c.Shades.depth(c.Values[i][j])})
		}
	}
	f.Fill(White, Box{p.Left, p.Top, p.Right + gridPen.Width, p.Bottom}.Corners())
	for level := range shadeCount {
		var polygons [][]Point
		for i := 1; i < len(corners); i++ {
			if c.Y[i] > c.Y[i-1] {
				polygons = appendDeeper(polygons, corners[i-1], corners[i], float64(level))
			}
		}
		f.Fill(shade(level), polygons...)
	}
	f.Stroke(axisPen, []Point{{p.Left, p.Top}, {p.Left, p.Bottom}, {p.Right, p.Bottom}})
}

// appendDeeper adds the parts, of the cells between two rows, that reach a depth. Whole cells side by side make one polygon.
func appendDeeper(polygons [][]Point, lower, upper []corner, depth float64) [][]Point {
	joined := false
	for j := 1; j < len(lower); j++ {
		cell := []corner{lower[j-1], lower[j], upper[j], upper[j-1]}
		whole := !slices.ContainsFunc(cell, func(c corner) bool { return !(c.depth >= depth) })
		blank := lower[j].X == lower[j-1].X || slices.ContainsFunc(cell, func(c corner) bool { return math.IsNaN(c.depth) })
		if whole && joined {
			last := polygons[len(polygons)-1]
			last[1], last[2] = cell[1].Point, cell[2].Point
		} else if part := deeper(cell, depth); !blank && len(part) > 0 {
			polygons = append(polygons, part)
		}
		joined = whole && (joined || !blank)
	}
	return polygons
}

// deeper returns the part of a cell that reaches a depth.
func deeper(cell []corner, depth float64) (part []Point) {
	for k, a := range cell {
		b := cell[(k+1)%len(cell)]
		if a.depth >= depth {
			part = append(part, a.Point)
		}
		if a.depth >= depth != (b.depth >= depth) {
			t := (depth - a.depth) / (b.depth - a.depth)
			part = append(part, Point{a.X + t*(b.X-a.X), a.Y + t*(b.Y-a.Y)})
		}
	}
	return part
}
