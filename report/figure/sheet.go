package figure

// Sheet is charts in rows, under one legend.
type Sheet struct {
	Width float64
	// PlotHeight is that of each chart, less its titles and labels.
	PlotHeight float64
	Columns    int
	Keys       []Key
	Charts     []Chart
}

const gutter = 8.0

// Figure lays out the sheet. Neighbours share the title of an axis if they can.
func (s Sheet) Figure() *Figure {
	f := &Figure{Width: s.Width}
	f.drawLegend(s.Keys)
	margins := make([]float64, s.Columns)
	for i := range s.Charts {
		margins[i%s.Columns] = max(margins[i%s.Columns], s.leftMargin(i))
	}
	width := (s.Width-sum(margins))/float64(s.Columns) - gutter
	for first := 0; first < len(s.Charts); first += s.Columns {
		row := s.Charts[first:min(first+s.Columns, len(s.Charts))]
		titles, top := make([][]string, len(row)), f.Height+SmallSize
		for j, chart := range row {
			titles[j] = Wrap(chart.Title, TitleSize, width+gutter)
			top = max(top, f.Height+linesHeight(len(titles[j]), TitleSize)+4)
		}
		left := 0.0
		for j, chart := range row {
			p := plot{chart, Box{left + margins[j], top, left + margins[j] + width, top + s.PlotHeight}}
			f.Write(Label{At: Point{p.Centre().X, top - 3 - linesHeight(len(titles[j]), TitleSize)/2}, Anchor: Middle, Size: TitleSize}, titles[j]...)
			s.drawAxisTitles(f, first+j, p.Box, left)
			p.drawAxes(f)
			p.drawSeries(f)
			left = p.Right + gutter
		}
	}
	return f
}

// yTitle returns the lines beside chart i.
func (s Sheet) yTitle(i int) []string {
	if i%s.Columns > 0 && s.Charts[i-1].Y.Title == s.Charts[i].Y.Title {
		return nil
	}
	return Wrap(s.Charts[i].Y.Title, TextSize, s.PlotHeight+SmallSize)
}

func (s Sheet) leftMargin(i int) float64 {
	labels := SmallSize
	for _, t := range s.Charts[i].yTicks(s.PlotHeight) {
		labels = max(labels, t.Width())
	}
	return linesHeight(len(s.yTitle(i)), TextSize) + 3 + labels + tickGap + tickLength
}

// drawAxisTitles draws those of chart i, whose margin starts at left, and extends the figure below them.
func (s Sheet) drawAxisTitles(f *Figure, i int, box Box, left float64) {
	lines := s.yTitle(i)
	f.Write(Label{At: Point{left + 0.5 + linesHeight(len(lines), TextSize)/2, box.Centre().Y}, Anchor: Middle, Size: TextSize, Upward: true}, lines...)
	foot := box.Bottom + tickLength + tickGap + max(leading*SmallSize, s.Charts[i].X.turnedDepth(box.Right-box.Left)) + 1
	if below := i + s.Columns; below >= len(s.Charts) || s.Charts[below].X.Title != s.Charts[i].X.Title {
		lines = Wrap(s.Charts[i].X.Title, TextSize, box.Right-box.Left)
		height := linesHeight(len(lines), TextSize)
		f.Write(Label{At: Point{box.Centre().X, foot + height/2}, Anchor: Middle, Size: TextSize}, lines...)
		foot += height
	}
	f.Height = max(f.Height, foot+3)
}
