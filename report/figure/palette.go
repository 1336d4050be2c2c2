package figure

import (
	"image/color"
	"math"
)

// The colours that are not data.
var (
	Black = color.NRGBA{0, 0, 0, 255}
	White = color.NRGBA{255, 255, 255, 255}
	Faint = color.NRGBA{232, 232, 232, 255}
)

// Two of Okabe and Ito's colours, which also stand for better and worse.
var (
	Blue       = color.NRGBA{0, 114, 178, 255}
	Vermillion = color.NRGBA{213, 94, 0, 255}
)

// Style tells one series from the others, with or without colour.
type Style struct {
	Pen
	marker marker
}

// marker is a regular polygon or a star, about the origin.
type marker struct {
	corners int
	// turn is the share of a circle by which the first corner is off the top.
	turn float64
	// Corners are at the two distances in turn.
	radii  [2]float64
	hollow bool
}

// StyleOf returns the style of series i. The colours are Okabe and Ito's, less
// the yellow, which stay apart for colour-blind readers. Once they run out the
// dashes change. Any nine series in a row have different markers.
func StyleOf(i int) Style {
	colours := []color.NRGBA{Black, Blue, Vermillion, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}}
	dashes := [][]float64{nil, {3.5, 1.5}, {1, 1.3}, {4.5, 1.2, 1, 1.2}}
	markers := []marker{
		{16, 0, [2]float64{1.9, 1.9}, false},
		{4, 0.125, [2]float64{2.4, 2.4}, false},
		{3, 0, [2]float64{2.7, 2.7}, false},
		{4, 0, [2]float64{2.5, 2.5}, false},
		{3, 0.5, [2]float64{2.7, 2.7}, false},
		{10, 0, [2]float64{3, 1.4}, false},
		{8, 0.125, [2]float64{3.1, 1.1}, false},
		{4, 0.125, [2]float64{2.6, 2.6}, true},
		{3, 0, [2]float64{2.9, 2.9}, true},
	}
	return Style{Pen{colours[i%len(colours)], 1, dashes[i/len(colours)%len(dashes)]}, markers[i%len(markers)]}
}

// Mark draws the marker of a style at some places.
func (f *Figure) Mark(s Style, places ...Point) {
	outlines := func(scale float64) (polygons [][]Point) {
		for _, at := range places {
			polygon := make([]Point, s.marker.corners)
			for k := range polygon {
				sin, cos := math.Sincos(2 * math.Pi * (s.marker.turn + float64(k)/float64(len(polygon))))
				radius := scale * s.marker.radii[k%2]
				polygon[k] = Point{at.X + radius*sin, at.Y - radius*cos}
			}
			polygons = append(polygons, polygon)
		}
		return polygons
	}
	f.Fill(s.Colour, outlines(1)...)
	if s.marker.hollow {
		f.Fill(White, outlines(0.55)...)
	}
}

// Tint returns a share, from 0 to 1, of a colour on white.
func Tint(c color.NRGBA, share float64) color.NRGBA {
	mix := func(level uint8) uint8 { return uint8(math.Round(255 - share*float64(255-level))) }
	return color.NRGBA{mix(c.R), mix(c.G), mix(c.B), 255}
}

// dark reports whether white text reads better on a colour than black does.
func dark(c color.NRGBA) bool { return 299*int(c.R)+587*int(c.G)+114*int(c.B) < 125_000 }
