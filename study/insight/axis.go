package insight

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
)

// MostLevels is the number of values up to which a picture shows each by itself.
const MostLevels = 16

// Axis is the values of a parameter at which the model is described.
type Axis struct {
	// Values ascends. It is empty if the parameter is never active.
	Values []float64
	// Discrete reports that there is nothing to draw between the values.
	Discrete bool
	// Abridged reports that the parameter has more than [MostLevels] words, of which Values holds those of the best results.
	Abridged bool
	// Bound reports that the parameter cannot change much unless others do, and Pushes that in a slice they then do.
	Bound, Pushes bool
	// low and high are the ends of the range of a parameter that has numbers.
	low, high float64
}

// mostUneven is like MostLevels for numbers that may be unevenly spaced, which a picture of each by itself would hide.
const mostUneven = 6

// linePoints is the number of points across a range of numbers.
const linePoints = 49

func (s *survey) axes(a *Analysis) []Axis {
	axes := make([]Axis, s.space.Dim())
	var line []space.Setting
	for i := range linePoints {
		line = append(line, s.free.Decode(slices.Repeat([]float64{float64(i) / (linePoints - 1)}, len(axes))))
	}
	for j := range axes {
		axis := Axis{Values: distinct(line, j), Bound: s.bound[j], Pushes: s.bound[j] && s.space.IsConstrained() && s.space.IsTied(j)}
		axis.low, axis.high = line[0][j], line[linePoints-1][j]
		levels := MostLevels
		switch isFidelity := s.file.Fidelity != nil && j == len(axes)-1; {
		case s.space.IsText(j):
			axis.Values, axis.Abridged = s.words(a, j)
		case !isFidelity && (axis.Bound || s.space.Candidates() != nil):
			axis.Values, levels = s.occurring(j), mostUneven
		}
		axis.Discrete = len(axis.Values) <= levels
		axes[j] = axis
	}
	return axes
}

// distinct returns the values that some settings have for parameter j, ascending.
func distinct(settings []space.Setting, j int) (values []float64) {
	for _, setting := range settings {
		if !math.IsNaN(setting[j]) {
			values = append(values, setting[j])
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// words returns the values of a parameter that has words, or only some.
func (s *survey) words(a *Analysis, j int) (values []float64, abridged bool) {
	add := func(v float64) {
		if len(values) < MostLevels && !math.IsNaN(v) && !slices.Contains(values, v) {
			values = append(values, v)
		}
	}
	add(a.Anchor.Setting[j])
	for _, t := range a.Ranked {
		add(t.Setting[j])
	}
	levels := len(s.space.Parameters()[j].Values)
	for level := range levels {
		add(float64(level))
	}
	slices.Sort(values)
	return values, levels > MostLevels
}

// occurring returns the values that parameter j has in the bases or, if they are many, some that are evenly spaced.
func (s *survey) occurring(j int) []float64 {
	values := distinct(s.bases, j)
	if len(values) <= linePoints {
		return values
	}
	places := make([]float64, len(values))
	for i, v := range values {
		places[i] = s.coordinate(j, v)
	}
	places = rescaled(places)
	spaced := make([]float64, linePoints)
	for k := range spaced {
		i, _ := slices.BinarySearch(places, float64(k)/(linePoints-1))
		spaced[k] = values[min(i, len(values)-1)]
	}
	return slices.Compact(spaced)
}
