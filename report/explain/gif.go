package explain

import (
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"

	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/figure"
)

// A frame has so many pixels to the point, and a heading of so many points above the picture.
const frameScale, headingHeight = 1.75, 32.0

// WriteGIF writes a trace as an animation with a frame for each phase, at the run's β or else the default.
func WriteGIF(w io.Writer, t *trace.Trace) error {
	// These are in hundredths of a second.
	const delay, firstDelay, lastDelay = 130, 300, 500
	s, inks := newStack(t), newInks()
	size := image.Rect(0, 0, pixels(width), pixels(headingHeight+height))
	animation := gif.GIF{Config: image.Config{ColorModel: inks.palette, Width: size.Dx(), Height: size.Dy()}}
	frame, before := image.NewRGBA(size), image.NewRGBA(size)
	for now := range moment(len(t.Steps), fit) {
		s.paint(frame, now)
		animation.Image, animation.Delay = append(animation.Image, inks.change(before, frame)), append(animation.Delay, delay)
		if now < phases {
			animation.Delay[now] = firstDelay // the words are new
		}
		frame, before = before, frame
	}
	animation.Delay[len(animation.Delay)-1] = lastDelay
	return gif.EncodeAll(w, &animation)
}

func pixels(points float64) int { return int(math.Round(points * frameScale)) }

// paint draws the frame of a moment.
func (s *stack) paint(frame *image.RGBA, now int) {
	draw.Draw(frame, frame.Rect, image.White, image.Point{}, draw.Src)
	s.heading(now/phases, now%phases).Paint(frame, frameScale)
	picture := frame.SubImage(image.Rect(0, pixels(headingHeight), frame.Rect.Dx(), frame.Rect.Dy())).(*image.RGBA)
	picture.Rect = picture.Rect.Sub(picture.Rect.Min)
	for _, l := range s.layers {
		if l.isShown(now, s.Beta) {
			for _, m := range l.maps {
				m.paint(picture)
			}
			l.Paint(picture, frameScale)
		}
	}
}

// heading returns the title, the step, the phases with the present one marked, and its sentence.
func (s *stack) heading(step, phase int) *figure.Figure {
	const margin, size, tab, y = 4.0, 9.0, 46.0, 9.0
	f, left := &figure.Figure{}, width-margin-phases*tab
	for i, name := range phaseNames {
		box, ground := figure.Box{Left: left + tab*float64(i) + 2, Top: y - 6, Right: left + tab*float64(i+1), Bottom: y + 6}, figure.Faint
		if i == phase {
			ground = figure.Blue
		}
		f.Fill(ground, box.Corners())
		f.Write(figure.Label{At: box.Centre(), Anchor: figure.Middle, Size: size, White: i == phase}, name)
	}
	count := figure.Label{Text: fmt.Sprintf("Step %d of %d", step+1, len(s.Steps)), At: figure.Point{X: left - margin, Y: y}, Anchor: figure.End, Size: size}
	f.Labels = append(f.Labels, count,
		figure.Label{Text: title(s.Trace), At: figure.Point{X: margin, Y: y}, Size: size + 2}.Fitted(left-count.Width()-4*margin),
		figure.Label{Text: sentences(s.Trace, step)[phase], At: figure.Point{X: margin, Y: y + 14}, Size: size}.Fitted(width-2*margin))
	return f
}

// paint enlarges the map and then shades it, as a browser does.
func (m heatMap) paint(dst *image.RGBA) {
	area := image.Rect(pixels(m.Left), pixels(m.Top), pixels(m.Right), pixels(m.Bottom))
	cells := float64(m.depths.Rect.Dx() - 1)
	across, down := float64(area.Dx())/cells, float64(area.Dy())/cells
	onto := f64.Aff3{across, 0, float64(area.Min.X) - across/2, 0, down, float64(area.Min.Y) - down/2}
	draw.ApproxBiLinear.Transform(dst.SubImage(area).(*image.RGBA), onto, m.depths, m.depths.Rect, draw.Src, nil)
	var colours [shades]color.RGBA
	for i := range colours {
		colours[i] = color.RGBA(shade(m.colour, i))
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			dst.SetRGBA(x, y, colours[int(dst.RGBAAt(x, y).R)*shades/256])
		}
	}
}

// inks is the colours of an animation, of which the first is transparent.
type inks struct {
	palette color.Palette
	nearest map[color.RGBA]uint8
}

// newInks returns tints of each colour, among them its shades, and blends of it with black for the edges of marks.
func newInks() inks {
	const tints, blends = 2 * shades, 4
	colours := []color.NRGBA{figure.Black, widthColour, figure.Blue}
	for a := range trace.Other + 1 {
		colours = append(colours, lookOf(a).colour)
	}
	palette := color.Palette{color.Transparent, figure.White}
	for _, c := range colours {
		for i := range tints {
			palette = append(palette, figure.Tint(c, float64(i+1)/tints))
		}
		for i := 1; i < blends; i++ {
			dim := func(level uint8) uint8 { return uint8(int(level) * i / blends) }
			palette = append(palette, color.NRGBA{R: dim(c.R), G: dim(c.G), B: dim(c.B), A: 255})
		}
	}
	return inks{palette, map[color.RGBA]uint8{}}
}

// change returns what differs in a frame from the one before, with the rest transparent.
func (k inks) change(before, frame *image.RGBA) *image.Paletted {
	changed, area := image.NewPaletted(frame.Rect, k.palette), image.Rectangle{}
	for y := range frame.Rect.Dy() {
		for x := range frame.Rect.Dx() {
			if c := frame.RGBAAt(x, y); c != before.RGBAAt(x, y) {
				changed.SetColorIndex(x, y, k.index(c))
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return changed.SubImage(area).(*image.Paletted)
}

func (k inks) index(c color.RGBA) uint8 {
	index, known := k.nearest[c]
	if !known {
		index = uint8(1 + k.palette[1:].Index(c))
		k.nearest[c] = index
	}
	return index
}
