package explain

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"image/color"
	"image/png"
	"io"
	"slices"
	"strings"

	"github.com/bolab-project/bolab/report/explain/trace"
	"github.com/bolab-project/bolab/report/page"
)

var (
	//go:embed explain.html
	source string
	//go:embed explain.css
	style string
	//go:embed explain.js
	script string
)

// WritePage writes a trace as one HTML file.
func WritePage(w io.Writer, t *trace.Trace) error {
	body, err := template.New("").Parse(source)
	if err != nil {
		return err
	}
	var steps [][phases]string
	for step := range t.Steps {
		steps = append(steps, sentences(t, step))
	}
	var betas []string
	for _, beta := range t.Betas {
		betas = append(betas, number(beta, 6))
	}
	var main strings.Builder
	err = body.Execute(&main, map[string]any{
		"Sentences": steps, "Phases": phaseNames, "Betas": betas, "Beta": t.Beta, "LastBeta": len(betas) - 1,
		"Width": width, "Height": height, "Layers": template.HTML(newStack(t).html()),
	})
	if err != nil {
		return err
	}
	p := page.Page{
		Title: title(t), Subtitle: subtitle(t), Alone: true,
		Head: template.HTML("<style>\n" + style + "</style>"), Banner: template.HTML(main.String()), Script: template.JS(script),
	}
	reading := p.Section("Reading the pictures")
	for _, note := range notes(t) {
		reading.Paragraph(note)
	}
	return p.Write(w)
}

// html returns the layers, all hidden, and the filters that shade their maps.
func (s *stack) html() string {
	var b strings.Builder
	var colours []color.NRGBA
	encoder := png.Encoder{BufferPool: &oneBuffer{}}
	for _, l := range s.layers {
		fmt.Fprintf(&b, `<div hidden data-from="%d" data-until="%d" data-beta="%d">`, l.from, l.until, l.beta)
		for _, m := range l.maps {
			if !slices.Contains(colours, m.colour) {
				colours = append(colours, m.colour)
			}
			m.writeSVG(&b, &encoder, slices.Index(colours, m.colour))
		}
		b.Write(l.SVG())
		b.WriteString("</div>\n")
	}
	for i, colour := range colours {
		writeFilter(&b, i, colour)
	}
	return b.String()
}

// writeSVG writes the map as a small grey image, which the browser enlarges and then shades.
func (m heatMap) writeSVG(w io.Writer, encoder *png.Encoder, filter int) {
	var image bytes.Buffer
	_ = encoder.Encode(&image, m.depths) // writing to a buffer cannot fail
	side := m.depths.Rect.Dx()
	fmt.Fprintf(w, `<svg viewBox="0 0 %v %v"><svg x="%.1f" y="%.1f" width="%.1f" height="%.1f" viewBox=".5 .5 %d %[7]d" preserveAspectRatio="none">`,
		width, height, m.Left, m.Top, m.Right-m.Left, m.Bottom-m.Top, side-1)
	fmt.Fprintf(w, `<image width="%d" height="%[1]d" filter="url(#shades-%d)" href="data:image/png;base64,%s"/></svg></svg>`,
		side, filter, base64.StdEncoding.EncodeToString(image.Bytes()))
}

// writeFilter writes one that turns depths into the shades of a colour.
func writeFilter(w io.Writer, id int, colour color.NRGBA) {
	var tables [3]string
	for i := range shades {
		c := shade(colour, i)
		for k, level := range []uint8{c.R, c.G, c.B} {
			tables[k] += fmt.Sprintf("%.3f ", float64(level)/255)
		}
	}
	fmt.Fprintf(w, `<svg><filter id="shades-%d" color-interpolation-filters="sRGB"><feComponentTransfer>`, id)
	for k, table := range tables {
		fmt.Fprintf(w, `<feFunc%c type="discrete" tableValues="%s"/>`, "RGB"[k], strings.TrimSpace(table))
	}
	fmt.Fprintln(w, "</feComponentTransfer></filter></svg>")
}

// oneBuffer saves making a compressor for each image, which takes longer than using it.
type oneBuffer struct{ buffer *png.EncoderBuffer }

func (o *oneBuffer) Get() *png.EncoderBuffer       { return o.buffer }
func (o *oneBuffer) Put(buffer *png.EncoderBuffer) { o.buffer = buffer }
