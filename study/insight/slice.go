package insight

import (
	"context"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/study"
)

// The most slices and surfaces of one outcome.
const mostSlices, mostSurfaces = 12, 3

// Slice is the model along one parameter.
type Slice struct {
	Parameter int
	// Through is the anchor or, if the parameter is inactive there, the best result in which it is active.
	Through study.Trial
	// Values ascends. Predictions describes the true outcome at each, and is NaN where that would break a constraint.
	Values      []float64
	Predictions []Prediction
	// Held is the parameter's value where the slice starts, and Centre the median there.
	Held, Centre float64
}

// Surface is the model over two parameters, through the anchor.
type Surface struct {
	Across, Up int
	// X and Y hold their values. Medians has a row along X for each Y, and is NaN where there is no such setting.
	X, Y    []float64
	Medians [][]float64
}

// cutter lays out the settings of slices and surfaces.
type cutter struct {
	*Analysis
	space *space.Space
	// active holds for each parameter the best result in which it is active, or a trial with no setting.
	active []study.Trial
}

func newCutter(s *space.Space, a *Analysis) *cutter {
	c := &cutter{Analysis: a, space: s, active: make([]study.Trial, s.Dim())}
	for j := range c.active {
		if !math.IsNaN(a.Anchor.Setting[j]) {
			c.active[j] = a.Anchor
		} else if i := slices.IndexFunc(a.Ranked, func(t study.Trial) bool { return !math.IsNaN(t.Setting[j]) }); i >= 0 {
			c.active[j] = a.Ranked[i]
		}
	}
	return c
}

// full returns a result's setting at the analysis's fidelity, with a good value for each inactive parameter.
func (c *cutter) full(t study.Trial) space.Setting {
	full := slices.Clone(t.Setting)
	for j, v := range full {
		switch values := c.Axes[j].Values; {
		case !math.IsNaN(v):
		case c.active[j].Setting != nil:
			full[j] = c.active[j].Setting[j]
		case len(values) > 0:
			full[j] = values[len(values)/2]
		}
	}
	if c.Fidelity > 0 {
		full[len(full)-1] = c.Fidelity
	}
	return full
}

// slice also returns the setting at each value, and then that where it starts.
func (c *cutter) slice(j int) (Slice, []space.Setting) {
	axis, through := c.Axes[j], c.active[j]
	from := c.start(through, axis.Pushes)
	s := Slice{Parameter: j, Through: through, Values: axis.Values, Held: from.full[j]}
	if i, found := slices.BinarySearch(s.Values, from.full[j]); !found && !axis.Discrete && !axis.Pushes {
		s.Values = slices.Insert(slices.Clone(s.Values), i, from.full[j])
	}
	settings := make([]space.Setting, len(s.Values))
	for i, v := range s.Values {
		settings[i] = from.with(j, v).setting()
	}
	return s, append(settings, c.start(through, false).setting())
}

// surface returns no settings if the two parameters leave nothing to draw.
func (c *cutter) surface(across, up int) (Surface, []space.Setting) {
	// Long words fit better beside a chart than below it.
	if c.space.IsText(across) && !c.space.IsText(up) {
		across, up = up, across
	}
	s := Surface{Across: across, Up: up, X: c.Axes[across].coarse(), Y: c.Axes[up].coarse()}
	from := c.start(c.Anchor, c.Axes[across].Pushes || c.Axes[up].Pushes)
	var settings []space.Setting
	const mostMisses = 8
	found, misses := 0, 0
	for _, y := range s.Y {
		row, low, high := from.with(up, y), math.Inf(-1), math.Inf(1)
		if row.pushes && !c.space.IsText(across) {
			low, high = row.reach(across, c.Axes)
		}
		for _, x := range s.X {
			var setting space.Setting
			if low <= x && x <= high {
				if setting = row.with(across, x).setting(); setting == nil && row.pushes {
					misses++
				}
			}
			if misses > mostMisses {
				return s, nil
			}
			if settings = append(settings, setting); setting != nil {
				found++
			}
		}
	}
	if found <= max(len(s.X), len(s.Y)) {
		return s, nil
	}
	return s, settings
}

// coarse returns every other value of a long axis, and its last.
func (a Axis) coarse() (values []float64) {
	for i, v := range a.Values {
		if len(a.Values) <= 2*MostLevels || i%2 == 0 || i == len(a.Values)-1 {
			values = append(values, v)
		}
	}
	return values
}

// cut adds the slices and the surfaces of the most important parameters.
func (o *Outcome) cut(ctx context.Context, model study.Model, c *cutter, hasFidelity bool) error {
	order := slices.DeleteFunc(slices.Clone(o.Order), func(j int) bool { return c.active[j].Setting == nil })
	shown := slices.Clone(order[:min(len(order), mostSlices)])
	if hasFidelity {
		shown[len(shown)-1], order = order[len(order)-1], order[:len(order)-1]
	}
	var settings []space.Setting
	for _, j := range shown {
		slice, along := c.slice(j)
		o.Slices, settings = append(o.Slices, slice), append(settings, along...)
	}
	order = slices.DeleteFunc(order, func(j int) bool { return math.IsNaN(c.Anchor.Setting[j]) })
	for up := 1; up < min(len(order), mostSurfaces); up++ {
		for _, across := range order[:up] {
			if surface, over := c.surface(across, order[up]); over != nil {
				o.Surfaces, settings = append(o.Surfaces, surface), append(settings, over...)
			}
		}
	}
	predictions, err := predictWhereLegal(ctx, model, settings)
	if err != nil {
		return err
	}
	for i, s := range o.Slices {
		n := len(s.Values)
		o.Slices[i].Predictions, o.Slices[i].Centre, predictions = predictions[:n], predictions[n].Median, predictions[n+1:]
	}
	for i, s := range o.Surfaces {
		for range s.Y {
			row := make([]float64, len(s.X))
			for k := range row {
				row[k] = predictions[k].Median
			}
			o.Surfaces[i].Medians, predictions = append(o.Surfaces[i].Medians, row), predictions[len(row):]
		}
	}
	return nil
}

// predictWhereLegal gives NaN for each setting that is nil.
func predictWhereLegal(ctx context.Context, model study.Model, settings []space.Setting) ([]Prediction, error) {
	forecast, err := model.Predict(ctx, slices.DeleteFunc(slices.Clone(settings), func(s space.Setting) bool { return s == nil }))
	if err != nil {
		return nil, err
	}
	predictions, beliefs := make([]Prediction, len(settings)), forecast.Beliefs
	for i, setting := range settings {
		if predictions[i] = (Prediction{math.NaN(), math.NaN(), math.NaN()}); setting != nil {
			predictions[i], beliefs = predictionOf(beliefs[0]), beliefs[1:]
		}
	}
	return predictions, nil
}
