package figure

import (
	"strings"
	"sync"
	"unicode"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// The sizes of text.
const (
	TitleSize = 8.5
	TextSize  = 7.5
	SmallSize = 6.5
)

// These are shares of a text's size.
const (
	leading       = 1.2
	baselineDrop  = 0.35 // below the middle of a line
	exponentScale = 0.75
	exponentRise  = 0.4
)

// Label is a line of text.
type Label struct {
	Text string
	// Exponent follows the text, raised.
	Exponent string
	// At is on the line through the middle of the letters.
	At     Point
	Anchor Anchor
	Size   float64
	// Upward turns the label to read from below, and White makes it so in place of black.
	Upward, White bool
}

// Anchor is the share of a label's width that comes before its place.
type Anchor float64

// The anchors.
const (
	Start  Anchor = 0
	Middle Anchor = 0.5
	End    Anchor = 1
)

// Width returns the length of l.
func (l Label) Width() float64 {
	return textWidth(l.Text, l.Size) + textWidth(l.Exponent, exponentScale*l.Size)
}

// Write adds lines of text in the manner of l, centred about its place.
func (f *Figure) Write(l Label, lines ...string) {
	across := &l.At.Y
	if l.Upward {
		across = &l.At.X
	}
	*across -= linesHeight(len(lines)-1, l.Size) / 2
	for _, l.Text = range lines {
		f.Labels = append(f.Labels, l)
		*across += leading * l.Size
	}
}

func linesHeight(lines int, size float64) float64 { return float64(lines) * leading * size }

// typeface is Liberation Sans, whose letters are as wide as those of Arial and Helvetica.
var typeface = sync.OnceValue(func() *sfnt.Font { return parseFont(liberationsansregular.TTF) })

func parseFont(file []byte) *sfnt.Font {
	parsed, err := sfnt.Parse(file)
	if err != nil {
		panic(err) // the font is part of the program
	}
	return parsed
}

// glyph returns the index and the width, in thousandths of the size, of a character
// in a font. One that the font lacks has the index 0, and is taken to be square.
func glyph(f *sfnt.Font, buffer *sfnt.Buffer, r rune) (index sfnt.GlyphIndex, width int) {
	index, _ = f.GlyphIndex(buffer, r) // it is 0 after an error too
	advance, err := f.GlyphAdvance(buffer, index, fixed.I(1000), font.HintingNone)
	if index == 0 || err != nil {
		return 0, 1000
	}
	return index, advance.Round()
}

func textWidth(text string, size float64) float64 {
	var buffer sfnt.Buffer
	total := 0
	for _, r := range text {
		_, width := glyph(typeface(), &buffer, r)
		total += width
	}
	return float64(total) * size / 1000
}

func widest(texts []string, size float64) (width float64) {
	for _, text := range texts {
		width = max(width, textWidth(text, size))
	}
	return width
}

// Wrap breaks text into lines that fit a width, between words if it can. Empty text has no lines.
func Wrap(text string, size, width float64) (lines []string) {
	for letters := []rune(text); len(letters) > 0; {
		end, lastBreak := 1, 0
		for used := textWidth(string(letters[0]), size); end < len(letters); end++ {
			if unicode.IsSpace(letters[end]) || strings.ContainsRune("_-+/,", letters[end-1]) {
				lastBreak = end
			}
			if used += textWidth(string(letters[end]), size); used > width+1e-6 {
				break
			}
		}
		if end < len(letters) && lastBreak > end/3 {
			end = lastBreak
		}
		lines, letters = append(lines, strings.TrimSpace(string(letters[:end]))), letters[end:]
	}
	return lines
}
