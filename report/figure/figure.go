package figure

import "image/color"

// The widths of a figure that spans a page, and of one that fits a column of two.
const (
	Wide   = 486.0
	Narrow = 236.0
)

// Figure is a drawing on white.
type Figure struct {
	Width, Height float64
	// Labels are drawn over all the shapes.
	Labels []Label
	shapes []shape
}

// Point is a place in a figure.
type Point struct{ X, Y float64 }

// Pen is a way to draw lines.
type Pen struct {
	Colour color.NRGBA
	Width  float64
	// Dashes holds the lengths of the dashes and gaps in turn.
	Dashes []float64
}

// shape is some lines or, if its pen has no width, some filled polygons.
type shape struct {
	Pen
	paths [][]Point
}

func (s shape) filled() bool { return s.Width == 0 }

// Stroke draws lines.
func (f *Figure) Stroke(pen Pen, lines ...[]Point) {
	if len(lines) > 0 {
		f.shapes = append(f.shapes, shape{pen, lines})
	}
}

// Fill draws polygons.
func (f *Figure) Fill(colour color.NRGBA, polygons ...[]Point) {
	f.Stroke(Pen{Colour: colour}, polygons...)
}

// Segment returns the line between two places.
func Segment(x0, y0, x1, y1 float64) []Point { return []Point{{x0, y0}, {x1, y1}} }

// Box is a rectangle.
type Box struct{ Left, Top, Right, Bottom float64 }

// Corners returns b as a polygon.
func (b Box) Corners() []Point {
	return []Point{{b.Left, b.Top}, {b.Right, b.Top}, {b.Right, b.Bottom}, {b.Left, b.Bottom}}
}

// Centre returns the middle of b.
func (b Box) Centre() Point { return Point{(b.Left + b.Right) / 2, (b.Top + b.Bottom) / 2} }
