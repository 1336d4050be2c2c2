package space

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
)

// Setting holds a value per parameter, in the space's order: a number in the
// user's units, or an index into the parameter's values where [Space.IsText]
// says so. An inactive parameter's value is NaN.
type Setting []float64

// Key returns text that is the same exactly for equal settings.
func (s Setting) Key() string {
	key := make([]byte, 0, 8*len(s))
	for _, v := range s {
		switch {
		case math.IsNaN(v):
			v = math.NaN()
		case v == 0:
			v = 0 // not -0
		}
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(v))
	}
	return string(key)
}

// Space is the set of settings that may be suggested.
type Space struct {
	parameters []Parameter
	axes       []axis
	columns    []core.Column
	// conditions is ordered so that each depends only on earlier ones.
	conditions  []condition
	constraints []predicate
	// forms has an entry for each constraint, and presence follows from them.
	forms    []form
	presence presence
	// tied lists the parameters that conditions and constraints name.
	tied []int
	// witness is a point that meets the constraints.
	witness []float64
	// fixed holds the values that Fix imposed, by parameter.
	fixed      map[int]float64
	candidates []Setting
	// spans holds the least and the greatest of their values for each parameter, which may lie beyond its bounds.
	spans [][2]float64
}

// New returns the space of the given parameters. A mistake in one of them is
// a [*ParameterError].
func New(parameters ...Parameter) (*Space, error) {
	if len(parameters) == 0 {
		return nil, errors.New("there are no parameters")
	}
	if len(parameters) > MaxParameters {
		return nil, fmt.Errorf("%d parameters are more than the limit of %d", len(parameters), MaxParameters)
	}
	s := &Space{}
	for i, p := range parameters {
		field, err := p.check()
		if err == nil && s.Index(p.Name) >= 0 {
			field, err = "name", errors.New("the name is used twice")
		}
		if err != nil {
			return nil, &ParameterError{Index: i, Name: p.Name, Field: field, Err: err}
		}
		a := newAxis(p)
		p.Values = a.Values
		s.parameters, s.axes, s.columns = append(s.parameters, p), append(s.axes, a), append(s.columns, a.column())
	}
	if err := s.compileConditions(); err != nil {
		return nil, err
	}
	return s, nil
}

// Dim returns the number of parameters.
func (s *Space) Dim() int { return len(s.axes) }

// Parameters returns the parameters, which must not be modified.
func (s *Space) Parameters() []Parameter { return s.parameters }

// Columns describes the parameters as models see them. It must not be modified.
func (s *Space) Columns() []core.Column { return s.columns }

// Names returns the parameters' names.
func (s *Space) Names() []string {
	names := make([]string, len(s.axes))
	for j := range s.axes {
		names[j] = s.axes[j].Name
	}
	return names
}

// Index returns the position of the named parameter, or -1.
func (s *Space) Index(name string) int {
	return slices.IndexFunc(s.columns, func(c core.Column) bool { return c.Name == name })
}

// Encode returns the points of the given settings.
func (s *Space) Encode(settings ...Setting) core.Points {
	points := s.NewPoints(len(settings))
	for _, setting := range settings {
		for j, v := range setting {
			u, inactive := s.columns[j].Placeholder(), math.IsNaN(v)
			if !inactive {
				u = s.axes[j].encode(v)
			}
			points.Data = append(points.Data, u)
			if len(s.conditions) > 0 {
				points.Inactive = append(points.Inactive, inactive)
			}
		}
	}
	return points
}

// NewPoints returns an empty batch with room for n points.
func (s *Space) NewPoints(n int) core.Points {
	return core.Points{Dim: s.Dim(), Data: make([]float64, 0, n*s.Dim())}
}

// Decode returns the setting nearest to a point. It does not look at the constraints.
func (s *Space) Decode(point []float64) Setting {
	setting := make(Setting, len(point))
	s.fill(setting, point, (*axis).decode)
	return setting
}

// fill stores the values at a point in setting.
func (s *Space) fill(setting Setting, point []float64, valueAt func(*axis, float64) float64) {
	for j, u := range point {
		setting[j] = valueAt(&s.axes[j], u)
	}
	for j, v := range s.fixed {
		setting[j] = v
	}
	for _, c := range s.conditions {
		if !c.holdsFor(setting) {
			setting[c.parameter] = math.NaN()
		}
	}
}

// FromCube turns a point of the unit cube, in place, into one of the space,
// so that every value of a choice gets an equal share.
func (s *Space) FromCube(point []float64) {
	for j, c := range s.columns {
		if c.Kind == core.Choice {
			point[j] = min(math.Floor(point[j]*float64(c.Levels)), float64(c.Levels-1))
		}
	}
}

// IsContinuous reports whether column j can move by any small amount.
func (s *Space) IsContinuous(j int) bool { return s.axes[j].levels == 0 && !s.IsFixed(j) }

// Shift returns the coordinate in discrete column j that lies the given number
// of legal values from u, and whether there is one.
func (s *Space) Shift(j int, u float64, steps int) (float64, bool) {
	a := &s.axes[j]
	level := a.level(u) + steps
	if level < 0 || level >= a.levels || s.IsFixed(j) {
		return u, false
	}
	return a.coordinate(level), true
}

// Add appends to points a legal point near the given one, and reports whether
// it found any. It does not consider the candidates.
func (s *Space) Add(points *core.Points, point []float64) bool {
	start := len(points.Data)
	points.Data = append(points.Data, point...)
	added := points.Data[start:]
	if len(s.constraints) > 0 && !s.newRepair(added).run() {
		points.Data = points.Data[:start]
		return false
	}
	s.snap(added)
	if len(s.conditions) > 0 {
		for j, v := range s.Decode(added) {
			if math.IsNaN(v) {
				added[j] = s.columns[j].Placeholder()
			}
			points.Inactive = append(points.Inactive, math.IsNaN(v))
		}
	}
	return true
}

func (s *Space) snap(point []float64) {
	for j, u := range point {
		point[j] = s.axes[j].snap(u)
	}
	for j, v := range s.fixed {
		point[j] = s.axes[j].encode(v)
	}
}
