package figure

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"math"
	"strconv"
)

// tenths returns a length in the whole units that both formats use. They are
// finer than print, and keep a page of a thousand panels small.
func tenths(length float64) int { return int(math.Round(10 * length)) }

// SVG returns an svg element, which is both a whole file and safe in a page.
func (f *Figure) SVG() []byte {
	var b bytes.Buffer
	width, height := tenths(f.Width), tenths(f.Height)
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%.1fpt" height="%.1fpt" viewBox="0 0 %d %d">`, f.Width, f.Height, width, height)
	fmt.Fprintf(&b, "\n"+`<path fill="#fff" d="M0 0h%dv%dH0z"/><g fill="none" stroke-linejoin="round">`+"\n", width, height)
	for _, s := range f.shapes {
		s.writeSVG(&b)
	}
	fmt.Fprintf(&b, `</g><g font-family="Liberation Sans,Arial,Helvetica,sans-serif" font-size="%d" text-anchor="middle">`+"\n", tenths(SmallSize))
	for _, l := range f.Labels {
		l.writeSVG(&b)
	}
	b.WriteString("</g></svg>\n")
	return b.Bytes()
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func (s shape) writeSVG(b *bytes.Buffer) {
	if s.filled() {
		fmt.Fprintf(b, `<path fill="%s"`, hex(s.Colour))
	} else {
		fmt.Fprintf(b, `<path stroke="%s" stroke-width="%d"`, hex(s.Colour), tenths(s.Width))
	}
	if s.Colour.A < 255 {
		fmt.Fprintf(b, ` opacity="%.2f"`, float64(s.Colour.A)/255)
	}
	if len(s.Dashes) > 0 {
		fmt.Fprintf(b, ` stroke-dasharray="%s"`, s.dashArray())
	}
	data := []byte(` d="`)
	for _, path := range s.paths {
		data = appendPath(data, path)
	}
	b.Write(data)
	b.WriteString("\"/>\n")
}

func (p Pen) dashArray() (text []byte) {
	for _, length := range p.Dashes {
		text = fmt.Appendf(text, " %d", tenths(length))
	}
	return bytes.TrimSpace(text)
}

// appendPath adds the path data of a line: its start, and then each step.
func appendPath(data []byte, path []Point) []byte {
	x, y := tenths(path[0].X), tenths(path[0].Y)
	data = fmt.Appendf(data, "M%d %dl", x, y)
	for _, p := range path[1:] {
		for _, step := range [2]int{tenths(p.X) - x, tenths(p.Y) - y} {
			if step >= 0 && data[len(data)-1] != 'l' {
				data = append(data, ' ')
			}
			data = strconv.AppendInt(data, int64(step), 10)
		}
		x, y = tenths(p.X), tenths(p.Y)
	}
	return data
}

func (l Label) writeSVG(b *bytes.Buffer) {
	if l.Upward {
		fmt.Fprintf(b, `<text transform="translate(%d %d) rotate(-90)"`, tenths(l.At.X+baselineDrop*l.Size), tenths(l.At.Y))
	} else {
		fmt.Fprintf(b, `<text x="%d" y="%d"`, tenths(l.At.X), tenths(l.At.Y+baselineDrop*l.Size))
	}
	if l.Size != SmallSize {
		fmt.Fprintf(b, ` font-size="%d"`, tenths(l.Size))
	}
	switch l.Anchor {
	case Start:
		b.WriteString(` text-anchor="start"`)
	case End:
		b.WriteString(` text-anchor="end"`)
	}
	if l.White {
		b.WriteString(` fill="#fff"`)
	}
	b.WriteByte('>')
	_ = xml.EscapeText(b, []byte(l.Text)) // writing to a buffer cannot fail
	if l.Exponent != "" {
		fmt.Fprintf(b, `<tspan dy="%d" font-size="%d">`, -tenths(exponentRise*l.Size), tenths(exponentScale*l.Size))
		_ = xml.EscapeText(b, []byte(l.Exponent))
		b.WriteString("</tspan>")
	}
	b.WriteString("</text>\n")
}
