package figure

import "slices"

// Key names a style in a legend.
type Key struct {
	Name  string
	Style Style
}

// A key is a piece of line, a gap and a name, and is followed by some space.
const keyLine, keyGap, keySpace = 16.0, 3.0, 8.0

// drawLegend adds keys at the foot of the figure, centred and in as few rows as they fit.
func (f *Figure) drawLegend(keys []Key) {
	if len(keys) == 0 {
		return
	}
	names := make([][]string, len(keys))
	for i, key := range keys {
		names[i] = Wrap(key.Name, TextSize, f.Width-keyLine-keyGap-keySpace)
	}
	rows := 1
	for rows < len(keys) && sum(legendColumns(names, rows)) > f.Width+keySpace {
		rows++
	}
	widths := legendColumns(names, rows)
	x, top := (f.Width+keySpace-sum(widths))/2, f.Height+1
	for j, width := range widths {
		y := top
		for i := j * rows; i < min((j+1)*rows, len(keys)); i++ {
			height := linesHeight(len(names[i]), TextSize) + 1
			f.Stroke(keys[i].Style.Pen, Segment(x, y+height/2, x+keyLine, y+height/2))
			f.Mark(keys[i].Style, Point{x + keyLine/2, y + height/2})
			f.Write(Label{At: Point{x + keyLine + keyGap, y + height/2}, Size: TextSize}, names[i]...)
			y += height
		}
		x, f.Height = x+width, max(f.Height, y+4)
	}
}

// legendColumns returns the widths of the columns that names fill, so many rows at a time.
func legendColumns(names [][]string, rows int) (widths []float64) {
	for column := range slices.Chunk(names, rows) {
		widths = append(widths, keyLine+keyGap+widest(slices.Concat(column...), TextSize)+keySpace)
	}
	return widths
}

func sum(lengths []float64) (total float64) {
	for _, length := range lengths {
		total += length
	}
	return total
}
