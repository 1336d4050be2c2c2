package figure

import (
	"image"
	"math"
	"testing"
)

// ink returns the area that a figure paints, in square points, and the bounds of that in points.
func ink(draw func(f *Figure)) (area float64, bounds Box) {
	const scale = 4
	f, dst := &Figure{}, image.NewRGBA(image.Rect(0, 0, 100*scale, 100*scale))
	draw(f)
	f.Paint(dst, scale)
	var r image.Rectangle
	for y := range dst.Rect.Dy() {
		for x := range dst.Rect.Dx() {
			if alpha := dst.RGBAAt(x, y).A; alpha > 0 {
				area, r = area+float64(alpha)/255/scale/scale, r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area, Box{float64(r.Min.X) / scale, float64(r.Min.Y) / scale, float64(r.Max.X) / scale, float64(r.Max.Y) / scale}
}

func TestPaintCoversTheRightArea(t *testing.T) {
	stroke := func(dashes []float64, line ...Point) func(*Figure) {
		return func(f *Figure) { f.Stroke(Pen{Black, 4, dashes}, line) }
	}
	for name, c := range map[string]struct {
		draw func(*Figure)
		want float64
	}{
		"box beyond the edge": {func(f *Figure) { f.Fill(Black, Box{-10, 10, 20, 20}.Corners()) }, 200},
		"slanted line":        {stroke(nil, Point{10, 10}, Point{40, 50}), 200},
		"dashes":              {stroke([]float64{6, 4}, Point{10, 10}, Point{23, 10}, Point{23, 10}, Point{53, 10}), 4 * 27},
		// Two arms, less their overlap, and the bevel.
		"left turn":  {stroke(nil, Point{10, 50}, Point{30, 50}, Point{30, 30}), 160 - 4 + 2},
		"right turn": {stroke(nil, Point{10, 50}, Point{30, 50}, Point{30, 70}), 160 - 4 + 2},
		"way back":   {stroke(nil, Point{10, 50}, Point{30, 50}, Point{10, 50}), 80},
	} {
		if area, _ := ink(c.draw); math.Abs(area-c.want) > 0.01*c.want {
			t.Errorf("%s covers %v, want %v", name, area, c.want)
		}
	}
}

func TestPaintPlacesLabels(t *testing.T) {
	l := Label{Text: "HoH", At: Point{50, 50}, Anchor: End, Size: 20}
	area, level := ink(func(f *Figure) { f.Labels = []Label{l} })
	if math.Abs(level.Left-(50-l.Width())) > 2 || math.Abs(level.Right-50) > 2 || math.Abs(level.Centre().Y-50) > 1 {
		t.Errorf("a label %v wide lies in %v", l.Width(), level)
	}
	l.Upward = true
	turnedArea, turned := ink(func(f *Figure) { f.Labels = []Label{l} })
	if want := (Box{level.Top, 100 - level.Right, level.Bottom, 100 - level.Left}); turned != want || math.Abs(turnedArea-area) > 1 {
		t.Errorf("turned, it covers %v in %v, want %v in %v", turnedArea, turned, area, want)
	}
}
