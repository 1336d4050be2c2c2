package figure

import (
	"math"
	"slices"
)

// Named returns an axis on which the value i has the ith of some names, of which there must be
// one at least. Each is shortened to a width. Names that are numbers may be passed over where
// they are crowded, whereas words along a horizontal axis are turned on end first.
func Named(title string, names []string, width float64, numbers bool) Axis {
	a := Span(title, -0.5, float64(len(names))-0.5, 1)
	a.words = !numbers
	for i, name := range names {
		a.names = append(a.names, tick{float64(i), Label{Text: shorten(name, SmallSize, width), Size: SmallSize}})
	}
	return a
}

// shorten leaves out the middle of a text that is too wide, since like names mostly differ at one end.
func shorten(text string, size, width float64) string {
	letters := []rune(text)
	for kept := min(len(letters)-1, int(width)); kept > 1 && textWidth(text, size) > width; kept-- {
		text = string(letters[:kept-kept/2]) + "…" + string(letters[len(letters)-kept/2:])
	}
	return text
}

// nameHeight is the room that a name needs across its line.
const nameHeight = 1.1 * SmallSize

// spacedNames returns every so many of the names, so that each has some room on an axis of the given length.
func (a Axis) spacedNames(length, room float64) (ticks []tick) {
	stride := max(int(math.Ceil(room*float64(len(a.names))/length)), 1)
	for i := 0; i < len(a.names); i += stride {
		ticks = append(ticks, a.names[i])
	}
	return ticks
}

func (a Axis) nameWidth() (width float64) {
	for _, t := range a.names {
		width = max(width, t.Width())
	}
	return width
}

const nameGap = 3.0

// levelNames returns the names that are written along a horizontal axis.
func (a Axis) levelNames(width float64) []tick {
	if a.turnedDepth(width) > 0 {
		return nil
	}
	if !a.words {
		return a.spacedNames(width, a.nameWidth()+nameGap)
	}
	ticks := slices.Clone(a.names)
	for i := range ticks {
		ticks[i].Text = shorten(ticks[i].Text, SmallSize, width/float64(len(ticks))-nameGap)
	}
	return ticks
}

// turnedDepth returns the height that a horizontal axis needs for names on end, or 0 if it has none.
func (a Axis) turnedDepth(width float64) float64 {
	const legible = 45 // a name that is shortened to this is better left level
	if !a.words || (min(a.nameWidth(), legible)+nameGap)*float64(len(a.names)) <= width {
		return 0
	}
	return a.nameWidth()
}

func (p plot) drawTurnedNames(f *Figure) {
	if p.X.turnedDepth(p.Right-p.Left) == 0 {
		return
	}
	var marks [][]Point
	for _, t := range p.X.spacedNames(p.Right-p.Left, nameHeight) {
		x := p.x(t.value)
		t.At, t.Anchor, t.Upward = Point{x, p.Bottom + tickLength + tickGap}, End, true
		marks, f.Labels = append(marks, Segment(x, p.Bottom, x, p.Bottom+tickLength)), append(f.Labels, t.Label)
	}
	f.Stroke(axisPen, marks...)
}
