package gp

import (
	"math"
	"slices"
	"testing"

	"github.com/bolab-project/bolab/core"
)

func robust() *GP {
	g := &GP{Options: recipe(), MaxPoints: New().MaxPoints}
	g.Robust = true
	return g
}

func rowsOfOutliers(f core.Fit) (rows []int) {
	for _, outlier := range f.Outliers {
		rows = append(rows, outlier.Row)
	}
	return rows
}

func TestWrongReadingsAreNamedAndDoNoHarm(t *testing.T) {
	const n = 80
	query := core.Query{X: mixedPoints(200, 5)}
	rmse := func(f core.Fit) (sum float64) {
		for i, z := range predict(t, f.Model, query).Mean {
			miss := f.Warp.Undo(z) - skewed(query.X.Row(i))
			sum += miss * miss
		}
		return math.Sqrt(sum / float64(query.X.Len()))
	}
	for _, noise := range []float64{0, 0.03} {
		for name, c := range map[string]struct {
			rows  []int
			error float64
		}{
			"none": {}, "too high": {[]int{7}, 3}, "too low": {[]int{7}, -3}, "absurd": {[]int{40}, -1e6},
			"one in ten": {[]int{3, 13, 22, 35, 41, 58, 66, 79}, 6},
		} {
			data := mixedData(n, noise)
			data.Noisy, data.Neutral = noise > 0, true
			clean := rmse(fit(t, robust(), without(data, c.rows)))
			for _, row := range c.rows {
				data.Y[row] += c.error
			}
			given := slices.Clone(data.Y)
			f := fit(t, robust(), data)
			if got := rowsOfOutliers(f); !slices.Equal(got, c.rows) {
				t.Errorf("%s, noise %v: the outliers are %v, want %v", name, noise, got, c.rows)
			}
			if got := rmse(f); got > 2*clean {
				t.Errorf("%s, noise %v: the RMSE is %v, and %v without those rows", name, noise, got, clean)
			}
			if !slices.Equal(data.Y, given) {
				t.Errorf("%s: the fit changed its data", name)
			}
		}
	}
}

func TestASurpriseIsFollowedUntilATrialNearbyDecides(t *testing.T) {
	data := core.Data{Columns: make([]core.Column, 2), X: core.Points{Dim: 2}, Unit: 1, Noisy: true}
	add := func(data core.Data, a, b, extra float64) core.Data {
		data.X.Data, data.Y = append(slices.Clip(data.X.Data), a, b), append(slices.Clip(data.Y), math.Sin(7*a)+b+extra)
		return data
	}
	rng := core.Seed(1).Rand()
	for range 25 {
		data = add(data, rng.Float64()/2, rng.Float64(), 0)
	}
	best := slices.Min(data.Y)
	data = add(data, 0.9, 0.5, -100)
	for name, c := range map[string]struct {
		data      core.Data
		low, high float64
	}{
		"unchecked":    {data, best - 2, best - 0.1},
		"contradicted": {add(data, 0.9, 0.5, 0), 0.4, 0.7},
		"confirmed":    {add(data, 0.9, 0.5, -100), -101, -95},
	} {
		f := fit(t, robust(), c.data)
		if got := f.Warp.Undo(predict(t, f.Model, core.Query{X: data.X.Slice(25, 26)}).Mean[0]); got < c.low || got > c.high {
			t.Errorf("%s: the model expects %v, want %v to %v", name, got, c.low, c.high)
		}
	}
}

func TestSuspectsArePredictedAsByAModelWithoutThem(t *testing.T) {
	data := mixedData(50, 0.02)
	data.Y[4], data.Y[30] = data.Y[4]+20, data.Y[30]-30
	l := learning{Options: New().Options, layout: newLayout(data.Columns, New().Options, false)}
	theta, e := l.layout.freshStart(), evidence{}
	e.load(l, data, 50)
	e.factorise(e.correlation(theta), e.noises(0, 50, e.layout, theta))
	suspects := e.suspects(data.Y)
	if len(suspects) != 2 || suspects[0].row != 4 || suspects[1].row != 30 {
		t.Fatalf("the suspects are %v, want rows 4 and 30", suspects)
	}
	rest, m := without(data, []int{4, 30}), &model{}
	must(t, m.condition(l.layout, theta, rest.X, l.outcomes(l.layout, rest)))
	for _, s := range suspects {
		near(t, "a suspect's mean", s.mean, predict(t, m, core.Query{X: data.X.Slice(s.row, s.row+1)}).Mean[0], 1e-8)
	}
}

func TestStandardErrorsAreAFloorUnderTheNoise(t *testing.T) {
	const noise = 0.2
	for _, c := range []struct{ given, want float64 }{{0, noise}, {noise / 50, noise}, {noise, noise}, {3 * noise, 3 * noise}} {
		data := mixedData(150, noise)
		data.Noise = slices.Repeat([]float64{c.given * c.given}, 150)
		near(t, "the noise", math.Sqrt(fit(t, New(), data).Noise), c.want, 0.25*c.want)
	}
}
