package figure

// DrawAxes draws a chart's axes about a box, for a layout that [Sheet] cannot make.
// The vertical one has ticks only if the chart has layers or values.
func (c Chart) DrawAxes(f *Figure, box Box) { plot{c, box}.drawAxes(f) }

// DrawContent draws a chart's layers and series in a box.
func (c Chart) DrawContent(f *Figure, box Box) { plot{c, box}.drawSeries(f) }

// Fitted returns l, with its text shortened to a width.
func (l Label) Fitted(width float64) Label {
	l.Text = shorten(l.Text, l.Size, width)
	return l
}
