package figure

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// Paint draws f, without its white ground, over an image that has so many pixels to the point.
func (f *Figure) Paint(dst *image.RGBA, scale float64) {
	p := painter{dst: dst, scale: scale}
	for _, s := range f.shapes {
		for _, path := range s.paths {
			if s.filled() {
				p.fill(s.Colour, path)
			} else {
				p.fill(s.Colour, outline(s.Width, dashed(path, s.Dashes))...)
			}
		}
	}
	for _, l := range f.Labels {
		colour := Black
		if l.White {
			colour = White
		}
		p.fill(colour, l.outline()...)
	}
}

type painter struct {
	vector.Rasterizer
	dst   *image.RGBA
	scale float64
}

// fill paints polygons. Where two overlap, they cancel if they turn in opposite directions.
func (p *painter) fill(colour color.NRGBA, polygons ...[]Point) {
	var area image.Rectangle
	for _, polygon := range polygons {
		for _, at := range polygon {
			x, y := int(at.X*p.scale), int(at.Y*p.scale)
			area = area.Union(image.Rect(x-1, y-1, x+2, y+2))
		}
	}
	if area = area.Intersect(p.dst.Rect); area.Empty() {
		return
	}
	pixel := func(at Point) (x, y float32) {
		return float32(at.X*p.scale - float64(area.Min.X)), float32(at.Y*p.scale - float64(area.Min.Y))
	}
	p.Reset(area.Dx(), area.Dy())
	for _, polygon := range polygons {
		p.MoveTo(pixel(polygon[0]))
		for _, at := range polygon[1:] {
			p.LineTo(pixel(at))
		}
		p.ClosePath()
	}
	p.Draw(p.dst, area, image.NewUniform(colour), image.Point{})
}

// between returns the place that lies a share of the way from a to b.
func between(a, b Point, share float64) Point {
	return Point{a.X + share*(b.X-a.X), a.Y + share*(b.Y-a.Y)}
}

// dashed returns the pieces of a line that a pen's dashes draw.
func dashed(line []Point, dashes []float64) (pieces [][]Point) {
	if len(dashes) == 0 {
		return [][]Point{line}
	}
	turn, left, piece := 0, dashes[0], []Point{line[0]}
	for i := 1; i < len(line); {
		from, to := piece[len(piece)-1], line[i]
		length := math.Hypot(to.X-from.X, to.Y-from.Y)
		if length <= left {
			left, piece, i = left-length, append(piece, to), i+1
			continue
		}
		end := between(from, to, left/length)
		if turn%2 == 0 {
			pieces = append(pieces, append(piece, end))
		}
		turn++
		left, piece = dashes[turn%len(dashes)], []Point{end}
	}
	if turn%2 == 0 {
		pieces = append(pieces, piece)
	}
	return pieces
}

// outline returns polygons, all turning one way, that cover lines of a width with bevelled corners.
func outline(width float64, lines [][]Point) (polygons [][]Point) {
	for _, line := range lines {
		var before Point
		for i := 1; i < len(line); i++ {
			a, b := line[i-1], line[i]
			if a == b {
				continue
			}
			share := width / 2 / math.Hypot(b.X-a.X, b.Y-a.Y)
			n := Point{share * (a.Y - b.Y), share * (b.X - a.X)}
			beside := func(at, n Point, side float64) Point { return Point{at.X + side*n.X, at.Y + side*n.Y} }
			polygons = append(polygons, []Point{beside(a, n, 1), beside(b, n, 1), beside(b, n, -1), beside(a, n, -1)})
			if turn := before.X*n.Y - before.Y*n.X; turn < 0 {
				polygons = append(polygons, []Point{a, beside(a, before, 1), beside(a, n, 1)})
			} else if turn > 0 {
				polygons = append(polygons, []Point{a, beside(a, n, -1), beside(a, before, -1)})
			}
			before = n
		}
	}
	return polygons
}

// outline returns the polygons of a label's letters.
func (l Label) outline() [][]Point {
	start, drop := -float64(l.Anchor)*l.Width(), baselineDrop*l.Size
	polygons := letters(l.Text, l.Size, Point{start, drop})
	polygons = append(polygons, letters(l.Exponent, exponentScale*l.Size, Point{start + textWidth(l.Text, l.Size), drop - exponentRise*l.Size})...)
	for _, polygon := range polygons {
		for i, at := range polygon {
			if l.Upward {
				at = Point{at.Y, -at.X}
			}
			polygon[i] = Point{l.At.X + at.X, l.At.Y + at.Y}
		}
	}
	return polygons
}

// letters returns the polygons of a text whose baseline starts at a place.
func letters(text string, size float64, at Point) (polygons [][]Point) {
	const em, chords = 1000, 3
	place := func(p fixed.Point26_6) Point {
		return Point{at.X + float64(p.X)/64*size/em, at.Y + float64(p.Y)/64*size/em}
	}
	var buffer sfnt.Buffer
	for _, r := range text {
		index, width := glyph(typeface(), &buffer, r)
		segments, _ := typeface().LoadGlyph(&buffer, index, fixed.I(em), nil) // the font is part of the program
		for _, s := range segments {
			last := len(polygons) - 1
			switch s.Op {
			case sfnt.SegmentOpMoveTo:
				polygons = append(polygons, []Point{place(s.Args[0])})
			case sfnt.SegmentOpLineTo:
				polygons[last] = append(polygons[last], place(s.Args[0]))
			default: // TrueType's curves are quadratic
				from, control, to := polygons[last][len(polygons[last])-1], place(s.Args[0]), place(s.Args[1])
				for k := range chords {
					t := float64(k+1) / chords
					polygons[last] = append(polygons[last], between(between(from, control, t), between(control, to, t), t))
				}
			}
		}
		at.X += float64(width) * size / em
	}
	return polygons
}
