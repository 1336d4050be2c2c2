package figure

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strconv"
)

// pdfFile is the numbered objects of a PDF file. The libraries for those stamp
// them with a date, or cannot show text that an embedded font lacks.
type pdfFile struct{ objects [][]byte }

// add adds an object, and returns a reference to it.
func (p *pdfFile) add(format string, args ...any) string {
	p.objects = append(p.objects, fmt.Appendf(nil, format, args...))
	return fmt.Sprintf("%d 0 R", len(p.objects))
}

// addStream is add for data, with further entries for its dictionary.
func (p *pdfFile) addStream(entries string, data []byte) string {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed) // the level is valid
	_, _ = w.Write(data)                                 // writing to a buffer cannot fail
	_ = w.Close()
	return p.add("<</Filter/FlateDecode/Length %d%s>>\nstream\n%s\nendstream", packed.Len(), entries, packed.Bytes())
}

func (p *pdfFile) bytes(root string) []byte {
	file := []byte("%PDF-1.4\n%\xe2\xe3\xcf\xd3\n")
	index := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(p.objects)+1)
	for i, object := range p.objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<</Size %d/Root %s>>\nstartxref\n%d\n%%%%EOF\n", index, len(p.objects)+1, root, len(file))
}

// PDF returns a file of one page.
func (f *Figure) PDF() []byte {
	var fonts pdfFonts
	// The page's units become those of the SVG.
	content := fmt.Appendf(nil, ".1 0 0 -.1 0 %.1f cm 1 j\n", f.Height)
	opacities, seen := "", map[uint8]bool{}
	for _, s := range f.shapes {
		content = s.appendPDF(content)
		if a := s.Colour.A; a < 255 && !seen[a] {
			opacities, seen[a] = opacities+fmt.Sprintf("/A%d<</ca %.2[2]f/CA %.2[2]f>>", a, float64(a)/255), true
		}
	}
	for _, l := range f.Labels {
		content = l.appendPDF(content, &fonts)
	}
	var file pdfFile
	resources := fmt.Sprintf("<</Font<<%s>>/ExtGState<<%s>>>>", fonts.addTo(&file), opacities)
	stream := file.addStream("", content)
	page := file.add("<</Type/Page/Parent %d 0 R/MediaBox[0 0 %.1f %.1f]/Resources%s/Contents %s>>", len(file.objects)+2, f.Width, f.Height, resources, stream)
	pages := file.add("<</Type/Pages/Kids[%s]/Count 1>>", page)
	return file.bytes(file.add("<</Type/Catalog/Pages %s>>", pages))
}

func (s shape) appendPDF(content []byte) []byte {
	content = fmt.Appendf(content, "q %.3f %.3f %.3f ", float64(s.Colour.R)/255, float64(s.Colour.G)/255, float64(s.Colour.B)/255)
	paint := "f Q\n"
	if s.filled() {
		content = append(content, "rg "...)
	} else {
		content, paint = fmt.Appendf(content, "RG %d w[%s]0 d ", tenths(s.Width), s.dashArray()), "S Q\n"
	}
	if s.Colour.A < 255 {
		content = fmt.Appendf(content, "/A%d gs ", s.Colour.A)
	}
	for _, path := range s.paths {
		operator := " m "
		for _, p := range path {
			content = append(strconv.AppendInt(content, int64(tenths(p.X)), 10), ' ')
			content = append(strconv.AppendInt(content, int64(tenths(p.Y)), 10), operator...)
			operator = " l "
		}
	}
	return append(content, paint...)
}

func (l Label) appendPDF(content []byte, fonts *pdfFonts) []byte {
	before, drop, grey := float64(l.Anchor)*l.Width(), baselineDrop*l.Size, 0
	if l.White {
		grey = 1
	}
	if l.Upward {
		content = fmt.Appendf(content, "BT %d g 0 -1 -1 0 %d %d Tm 0 Ts", grey, tenths(l.At.X+drop), tenths(l.At.Y+before))
	} else {
		content = fmt.Appendf(content, "BT %d g 1 0 0 -1 %d %d Tm 0 Ts", grey, tenths(l.At.X-before), tenths(l.At.Y+drop))
	}
	content = fonts.appendText(content, l.Text, l.Size)
	if l.Exponent != "" {
		content = fonts.appendText(fmt.Appendf(content, " %d Ts", tenths(exponentRise*l.Size)), l.Exponent, exponentScale*l.Size)
	}
	return append(content, " ET\n"...)
}
