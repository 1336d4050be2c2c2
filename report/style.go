package report

import (
	"image/color"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// style tells one method from the others.
type style struct {
	line   draw.LineStyle
	marker draw.GlyphStyle
}

// styleOf returns the style of method i. The colours are Okabe and Ito's, less
// the yellow, which stay apart for colour-blind readers. Once they run out the
// dashes change, and the markers differ within each turn.
func styleOf(i int) style {
	colours := []color.NRGBA{
		{0, 0, 0, 255}, {0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255},
		{204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255},
	}
	dashes := [][]vg.Length{nil, {5, 2.5}, {1.5, 2}, {7, 2, 1.5, 2}}
	shapes := []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.CrossGlyph{},
		draw.RingGlyph{}, draw.SquareGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{},
	}
	colour := colours[i%len(colours)]
	return style{
		line:   draw.LineStyle{Color: colour, Width: 1.3, Dashes: dashes[i/len(colours)%len(dashes)]},
		marker: draw.GlyphStyle{Color: colour, Radius: 2.6, Shape: shapes[i%len(shapes)]},
	}
}

// band returns the colour of the method's band. The more there are, the fainter each is.
func (s style) band(methods int) color.Color {
	colour := s.line.Color.(color.NRGBA)
	colour.A = uint8(min(40, max(8, 160/methods)))
	return colour
}

// Thumbnail draws a sample of the style, for a legend.
func (s style) Thumbnail(c *draw.Canvas) {
	centre := c.Center()
	c.StrokeLine2(s.line, c.Min.X, centre.Y, c.Max.X, centre.Y)
	c.DrawGlyph(s.marker, centre)
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}
