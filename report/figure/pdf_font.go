package figure

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"unicode"
	"unicode/utf16"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
)

// viewerFont is one of the East Asian fonts that PDF viewers supply.
type viewerFont struct {
	name, encoding, ordering string
	supplement               int
}

var (
	chinese = viewerFont{"STSong-Light", "UniGB-UCS2-H", "GB1", 4} // it has the kana too
	korean  = viewerFont{"HYGoThic-Medium", "UniKS-UCS2-H", "Korea1", 1}
)

// pdfFonts notes the characters that a file uses.
type pdfFonts struct {
	// embedded holds the characters of the embedded font. The code of each is its index plus 1.
	embedded []rune
	supplied []viewerFont
}

// code returns the name of the font that shows a character, and its code in that.
func (f *pdfFonts) code(r rune) (font string, code int) {
	switch {
	case r > 0xffff:
	case unicode.Is(unicode.Hangul, r):
		return korean.ordering, f.supply(korean, r)
	case unicode.Is(unicode.Han, r), r >= 0x3000 && r < 0x3100, r >= 0xff00 && r < 0xff60: // kana, punctuation and wide letters
		return chinese.ordering, f.supply(chinese, r)
	}
	if !slices.Contains(f.embedded, r) {
		f.embedded = append(f.embedded, r)
	}
	return "Sans", slices.Index(f.embedded, r) + 1
}

func (f *pdfFonts) supply(font viewerFont, r rune) (code int) {
	if !slices.Contains(f.supplied, font) {
		f.supplied = append(f.supplied, font)
	}
	return int(r)
}

// appendText adds the operators that show a text.
func (f *pdfFonts) appendText(content []byte, text string, size float64) []byte {
	current, closing := "", ""
	for _, r := range text {
		font, code := f.code(r)
		if font != current {
			content, current, closing = fmt.Appendf(content, "%s/%s %d Tf<", closing, font, tenths(size)), font, ">Tj"
		}
		content = fmt.Appendf(content, "%04x", code)
	}
	return append(content, closing...)
}

const fontMetrics = "/Flags 4/FontBBox[-203 -303 1050 910]/ItalicAngle 0/Ascent 905/Descent -212/CapHeight 729/StemV 80"

// addTo adds the fonts to a file, and returns the entries that name them in its page.
func (f *pdfFonts) addTo(file *pdfFile) (entries string) {
	for _, v := range f.supplied {
		descriptor := file.add("<</Type/FontDescriptor/FontName/%s%s>>", v.name, fontMetrics)
		glyphs := file.add("<</Type/Font/Subtype/CIDFontType0/BaseFont/%s/FontDescriptor %s/CIDSystemInfo<</Registry(Adobe)/Ordering(%s)/Supplement %d>>>>",
			v.name, descriptor, v.ordering, v.supplement)
		entries += "/" + v.ordering + " " + file.add("<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/%s/DescendantFonts[%s]>>", v.name, v.encoding, glyphs)
	}
	if len(f.embedded) > 0 {
		entries += "/Sans " + f.embed(file)
	}
	return entries
}

// embed adds the part of the typeface that is used. A character that it lacks
// shows as a box, but can still be searched for and copied.
func (f *pdfFonts) embed(file *pdfFile) (reference string) {
	subset := fpdf.UTF8CutFont(liberationsansregular.TTF, " "+string(f.embedded))
	parsed, buffer := parseFont(subset), new(sfnt.Buffer)
	indices, widths := []byte{0, 0}, []int{}
	for _, r := range f.embedded {
		index, width := glyph(parsed, buffer, r)
		indices, widths = binary.BigEndian.AppendUint16(indices, uint16(index)), append(widths, width)
	}
	name := subsetTag(subset) + "+LiberationSans"
	descriptor := file.add("<</Type/FontDescriptor/FontName/%s%s/FontFile2 %s>>", name, fontMetrics, file.addStream(fmt.Sprint("/Length1 ", len(subset)), subset))
	glyphs := file.add("<</Type/Font/Subtype/CIDFontType2/BaseFont/%s/FontDescriptor %s/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/W[1%v]/CIDToGIDMap %s>>",
		name, descriptor, widths, file.addStream("", indices))
	return file.add("<</Type/Font/Subtype/Type0/BaseFont/%s/Encoding/Identity-H/DescendantFonts[%s]/ToUnicode %s>>", name, glyphs, file.addStream("", f.toUnicode()))
}

// subsetTag returns six capitals that tell one subset from another, when a paper includes several.
func subsetTag(subset []byte) string {
	tag, sum := make([]byte, 6), crc32.ChecksumIEEE(subset)
	for i := range tag {
		tag[i], sum = 'A'+byte(sum%26), sum/26
	}
	return string(tag)
}

// toUnicode returns the map from the embedded font's codes back to text.
func (f *pdfFonts) toUnicode() []byte {
	cmap := []byte("/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Sans-UCS def /CMapType 2 def\n" +
		"1 begincodespacerange <0000> <ffff> endcodespacerange\n")
	for i, r := range f.embedded {
		cmap = fmt.Appendf(cmap, "1 beginbfchar <%04x> <", i+1)
		for _, unit := range utf16.AppendRune(nil, r) {
			cmap = fmt.Appendf(cmap, "%04x", unit)
		}
		cmap = append(cmap, "> endbfchar\n"...)
	}
	return append(cmap, "endcmap CMapName currentdict /CMap defineresource pop end end\n"...)
}
