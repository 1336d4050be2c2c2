package figure

import (
	"math"
	"strings"
	"testing"
)

// painted returns the area that each shade covers, on a chart whose axes run from 0 to 10 in as many points.
func painted(c Contours) (areas [shadeCount]float64) {
	var f Figure
	axis := Span("", 0, 10, 0)
	c.Shades.Axis = axis
	c.draw(&f, plot{Chart{X: axis, Y: axis}, Box{0, 0, 10, 10}})
	for level := range areas {
		for _, s := range f.shapes {
			for _, polygon := range s.paths {
				for k, a := range polygon {
					if b := polygon[(k+1)%len(polygon)]; s.Colour == shade(level) {
						areas[level] += (b.X*a.Y - a.X*b.Y) / 2
					}
				}
			}
		}
	}
	return areas
}

func TestContours(t *testing.T) {
	nan, lines := math.NaN(), []float64{0, 5, 10}
	slope := [][]float64{{0, 2.5, 5}, {2.5, 5, 7.5}, {5, 7.5, 10}}
	for name, c := range map[string]struct {
		Contours
		want map[int]float64
	}{
		"slope":   {Contours{X: lines, Y: lines, Values: slope}, map[int]float64{0: 100, 1: 98, 5: 50, 8: 8}},
		"falling": {Contours{Shades{Falling: true}, lines, lines, [][]float64{{0, 0, 0}, {5, 5, 5}, {5, 5, 5}}}, map[int]float64{4: 100, 6: 40}},
		"gap":     {Contours{X: lines, Y: lines, Values: [][]float64{{9, 9, nan}, {9, 9, 9}, {9, 9, 9}}}, map[int]float64{0: 75, 8: 75}},
		"steps":   {Contours{X: []float64{0, 3, 3, 6, 6, 10}, Y: []float64{0, 10}, Values: [][]float64{{9, 9, nan, nan, 2, 2}, {9, 9, nan, nan, 2, 2}}}, map[int]float64{1: 70, 3: 30}},
	} {
		for level, want := range c.want {
			if got := painted(c.Contours)[level]; math.Abs(got-want) > 1e-9 {
				t.Errorf("%s: shade %d covers %v, want %v", name, level, got, want)
			}
		}
	}
}

func TestCrowdedNames(t *testing.T) {
	long := Named("", []string{"palladium acetate with one ligand", "palladium acetate with two ligands"}, 60, false)
	for _, name := range long.names {
		if name.Width() > 60 || !strings.HasPrefix(name.Text, "palladium…") || long.names[0].Text == long.names[1].Text {
			t.Errorf("a name is %q", name.Text)
		}
	}
	if long.turnedDepth(200) > 0 || len(long.xTicks(200)) != 2 || long.turnedDepth(40) == 0 || long.xTicks(40) != nil {
		t.Error("words are to be turned only where they do not fit")
	}
	if numbers := Named("", []string{"100", "200", "300", "400"}, 60, true); numbers.turnedDepth(40) > 0 || len(numbers.xTicks(40)) != 2 {
		t.Errorf("crowded numbers give %v", numbers.xTicks(40))
	}
}
