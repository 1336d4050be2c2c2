package figure

import (
	"image/color"
	"slices"
)

// Grid is a heat map whose cells state their values.
type Grid struct {
	// RowTitle and ColumnTitle may be empty.
	RowTitle, ColumnTitle string
	Rows, Columns         []string
	// Cells is by row and column. One with no lines stays empty.
	Cells [][]Cell
	// TextSize is that in the cells, and CellHeight their least height.
	TextSize, CellHeight float64
}

// Cell is some short lines on a colour.
type Cell struct {
	Lines []string
	Fill  color.NRGBA
}

// Figure lays out the grid. It is [Narrow] if that has room, and wider than [Wide] only if its cells must be.
func (g Grid) Figure() *Figure {
	const mostLabel, mostCell, gap = 130.0, 70.0, 4.0
	count, needed := float64(len(g.Columns)), 0.0
	for _, cell := range slices.Concat(g.Cells...) {
		needed = max(needed, widest(cell.Lines, g.TextSize)+gap)
	}
	titleWidth := linesHeight(len(Wrap(g.RowTitle, TextSize, Wide)), 1.5*TextSize)
	labelWidth := min(widest(g.Rows, TextSize), mostLabel)
	left := titleWidth + labelWidth + gap + 1
	width := max(needed, min(widest(g.Columns, TextSize)+gap, mostCell, (Wide-left)/count))
	if left+count*width <= Narrow {
		width = (Narrow - left) / count
	} else {
		width = max(width, min(1.5*needed, (Wide-left)/count))
	}
	f := &Figure{Width: left + count*width}
	g.drawHead(f, left, width)
	top := f.Height
	for i, name := range g.Rows {
		lines := Wrap(name, TextSize, labelWidth)
		height := max(g.CellHeight, linesHeight(len(lines), TextSize)+gap)
		f.Write(Label{At: Point{left - gap, f.Height + height/2}, Anchor: End, Size: TextSize}, lines...)
		for j, cell := range g.Cells[i] {
			x := left + float64(j)*width
			g.drawCell(f, cell, Box{x + 0.5, f.Height + 0.5, x + width - 0.5, f.Height + height - 0.5})
		}
		f.Height += height
	}
	f.Write(Label{At: Point{leading*TextSize/2 + 0.5, (top + f.Height) / 2}, Anchor: Middle, Size: TextSize, Upward: true}, Wrap(g.RowTitle, TextSize, Wide)...)
	return f
}

// drawHead adds the title and the names of columns of the given width.
func (g Grid) drawHead(f *Figure, left, width float64) {
	if g.ColumnTitle != "" {
		f.Write(Label{At: Point{(left + f.Width) / 2, TextSize * 0.75}, Anchor: Middle, Size: TextSize}, g.ColumnTitle)
		f.Height = 1.5 * TextSize
	}
	names, most := make([][]string, len(g.Columns)), 0
	for j, name := range g.Columns {
		names[j] = Wrap(name, TextSize, width-2)
		most = max(most, len(names[j]))
	}
	f.Height += linesHeight(most, TextSize) + 3
	for j, lines := range names {
		at := Point{left + (float64(j)+0.5)*width, f.Height - 2 - linesHeight(len(lines), TextSize)/2}
		f.Write(Label{At: at, Anchor: Middle, Size: TextSize}, lines...)
	}
}

func (g Grid) drawCell(f *Figure, cell Cell, box Box) {
	if len(cell.Lines) > 0 {
		f.Fill(cell.Fill, box.Corners())
		f.Write(Label{At: box.Centre(), Anchor: Middle, Size: g.TextSize, White: dark(cell.Fill)}, cell.Lines...)
	}
}
