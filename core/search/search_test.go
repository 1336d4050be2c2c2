package search

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// bowl scores minus a weighted squared distance from peak, and counts its calls.
func bowl(peak []float64, calls *int) Score {
	return func(_ context.Context, points core.Points, _ bool) (values, slopes []float64, _ error) {
		*calls++
		values = make([]float64, points.Len())
		for i := range values {
			for j, u := range points.Row(i) {
				weight := float64(1 + 3*j)
				values[i] -= weight * (u - peak[j]) * (u - peak[j])
				slopes = append(slopes, -2*weight*(u-peak[j]))
			}
		}
		return values, slopes, nil
	}
}

func TestMaximize(t *testing.T) {
	x, y, z := space.Float("x", 0, 1), space.Float("y", 0, 1), space.Float("z", 0, 1)
	for name, c := range map[string]struct {
		parameters []space.Parameter
		constraint string
		peak, want []float64
	}{
		"inside":        {parameters: []space.Parameter{x, y, z}, peak: []float64{0.3, 0.6, 0.9}, want: []float64{0.3, 0.6, 0.9}},
		"on a face":     {parameters: []space.Parameter{x, y, z}, peak: []float64{-1, 0.6, 2}, want: []float64{0, 0.6, 1}},
		"an inequality": {parameters: []space.Parameter{x, y}, constraint: "x + y <= 1", peak: []float64{1, 1}, want: []float64{0.2, 0.8}},
		"a mixture":     {parameters: []space.Parameter{x, y, z}, constraint: "x + y + z == 1", peak: []float64{1, 1, -1}, want: []float64{0.2, 0.8, 0}},
		"mixed": {
			parameters: []space.Parameter{x, space.Int("n", 0, 999), space.Choice("c", "a", "b", "c", "d")},
			peak:       []float64{0.3, 0.7775, 2}, want: []float64{0.3, 0.7775, 2},
		},
	} {
		s, err := space.New(c.parameters...)
		if err == nil && c.constraint != "" {
			s, err = s.Constrain(c.constraint)
		}
		if err != nil {
			t.Fatal(err)
		}
		for gradients, tolerance := range map[bool]float64{true: 1e-4, false: 1e-2} {
			calls := 0
			problem := Problem{Space: s, Score: bowl(c.peak, &calls), Gradients: gradients, Tolerance: 1e-12}
			found, err := Maximize(t.Context(), problem, Options{Iterations: 20}, 1)
			if err != nil || !slices.EqualFunc(found.Point, c.want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
				t.Errorf("%s, gradients %t: found %v, %v; want %v", name, gradients, found.Point, err, c.want)
			}
			if calls > 21 {
				t.Errorf("%s, gradients %t: made %d calls in 20 iterations", name, gradients, calls)
			}
		}
	}
}

func TestFindsANarrowPeakBesideAnAnchor(t *testing.T) {
	s, err := space.New(space.Float("a", 0, 1), space.Float("b", 0, 1), space.Float("c", 0, 1), space.Float("d", 0, 1))
	if err != nil {
		t.Fatal(err)
	}
	near := bowl([]float64{0.5, 0.502, 0.5, 0.499}, new(int))
	spike := func(ctx context.Context, points core.Points, _ bool) ([]float64, []float64, error) {
		values, slopes, err := near(ctx, points, true)
		for i, v := range values {
			if v < -1e-3 {
				values[i] = -1e-3
				clear(slopes[4*i : 4*i+4])
			}
		}
		return values, slopes, err
	}
	anchor := core.Points{Dim: 4, Data: []float64{0.5, 0.5, 0.5, 0.5}}
	found, err := Maximize(t.Context(), Problem{Space: s, Score: spike, Gradients: true, Anchors: anchor}, Options{}, 1)
	if err != nil || found.Value < -1e-10 {
		t.Errorf("found %v, %v", found, err)
	}
}

func TestPassesOverTakenPoints(t *testing.T) {
	s, err := space.New(space.Int("a", 0, 99), space.Int("b", 0, 99))
	if err != nil {
		t.Fatal(err)
	}
	peak := s.Encode(space.Setting{0, 40}).Data
	taken := func(point []float64) bool { return slices.Equal(point, peak) }
	found, err := Maximize(t.Context(), Problem{Space: s, Score: bowl(peak, new(int)), Taken: taken}, Options{}, 1)
	if err != nil || !slices.Equal(s.Decode(found.Point), space.Setting{1, 40}) {
		t.Errorf("found %v, %v; want the runner-up", s.Decode(found.Point), err)
	}
}
