package space

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bolab-project/bolab/core"
)

// gridSlack, in steps, absorbs the rounding in (high-low)/step.
const gridSlack = 1e-9

// axis maps one parameter's values to coordinates and back. Each value of a
// discrete parameter owns an interval of coordinates and sits at its centre.
type axis struct {
	Parameter
	// levels counts the legal values; it is 0 for a continuous parameter.
	levels int
	// numbers holds Values as numbers, if they all are.
	numbers []float64
	index   map[string]int
	// ranks maps the ranks of a numeric ordinal to its values.
	ranks core.Warp
	// decimals is the number of decimal places that Low and Step need.
	decimals int
	// logLow and logSpan describe the range of a log parameter.
	logLow, logSpan float64
}

func newAxis(p Parameter) axis {
	a := axis{Parameter: p}
	if p.Type == TypeInt && p.Step == 0 {
		a.Step = 1
	}
	switch {
	case len(p.Values) > 0:
		a.setValues()
	case p.Low == p.High:
		a.levels, a.Step, a.Log = 1, 1, false
		a.decimals = decimalsOf(p.Low)
	case a.Step > 0:
		steps := (p.High - p.Low) / a.Step
		slack := gridSlack + 1e-15*max(math.Abs(p.Low), math.Abs(p.High))/a.Step
		a.levels = int(steps+min(slack, 0.5)) + 1
		a.decimals = max(decimalsOf(p.Low), decimalsOf(a.Step))
	}
	if a.Log {
		// The integer i owns [i, i+1), which makes the median of 1 to 10000 be 100.
		a.logLow = math.Log(p.Low)
		a.logSpan = math.Log(p.High+a.Step) - a.logLow
	}
	return a
}

func (a *axis) setValues() {
	a.Values = slices.Clone(a.Values)
	a.levels = len(a.Values)
	if a.numbers = parseAll(a.Values); a.hasNumericLevels() {
		slices.SortFunc(a.Values, func(x, y string) int {
			first, _ := parseNumber(x)
			second, _ := parseNumber(y)
			return cmp.Compare(first, second)
		})
		slices.Sort(a.numbers)
		a.ranks.To = a.numbers
		if a.levels == 1 {
			a.ranks.To = []float64{a.numbers[0], a.numbers[0] + max(1, math.Abs(a.numbers[0]))}
		}
		for rank := range a.ranks.To {
			a.ranks.From = append(a.ranks.From, float64(rank))
		}
	}
	a.index = make(map[string]int, a.levels)
	for i, text := range a.Values {
		a.index[text] = i
	}
}

func decimalsOf(v float64) int {
	_, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', -1, 64), ".")
	return len(fraction)
}

// hasNumericLevels reports whether a is an ordinal of numbers.
func (a *axis) hasNumericLevels() bool { return a.Type == TypeOrdinal && a.numbers != nil }

// isIndexed reports whether a setting holds an index into Values, not a number.
func (a *axis) isIndexed() bool { return len(a.Values) > 0 && !a.hasNumericLevels() }

func (a *axis) column() core.Column {
	c := core.Column{Name: a.Name, Levels: a.levels, Conditional: a.When != ""}
	if a.Type == TypeChoice {
		c.Kind = core.Choice
	}
	if a.Log {
		c.Levels = 0
	}
	return c
}

// encode returns the coordinate of v, which need not be a legal value.
func (a *axis) encode(v float64) float64 {
	switch {
	case a.Type == TypeChoice:
		return v
	case a.isIndexed():
		return (v + 0.5) / float64(a.levels)
	case a.hasNumericLevels():
		return (a.ranks.Undo(v) + 0.5) / float64(a.levels)
	case a.Log:
		return ((math.Log(v)+math.Log(v+a.Step))/2 - a.logLow) / a.logSpan
	case a.levels > 0:
		return (a.stepsTo(v) + 0.5) / float64(a.levels)
	}
	return (v - a.Low) / (a.High - a.Low)
}

// stepsTo returns how many steps v lies above Low: a whole number for a legal value.
func (a *axis) stepsTo(v float64) float64 {
	steps := (v - a.Low) / a.Step
	if whole := math.Round(steps); math.Abs(whole) < maxWhole && a.value(int(whole)) == v {
		return whole
	}
	return steps
}

// decode returns the legal value nearest to the coordinate u.
func (a *axis) decode(u float64) float64 {
	if a.levels > 0 {
		return a.value(a.level(u))
	}
	return a.interpolate(u)
}

// interpolate is decode without the rounding, so that it has a slope.
func (a *axis) interpolate(u float64) float64 {
	switch {
	case a.isIndexed() || a.levels == 1:
		return a.value(a.level(u))
	case a.hasNumericLevels():
		return a.ranks.Apply(u*float64(a.levels) - 0.5)
	case a.levels > 0 && a.Log:
		return math.Hypot(0.5, math.Exp(a.logLow+u*a.logSpan)) - 0.5
	case a.levels > 0:
		return a.Low + (u*float64(a.levels)-0.5)*a.Step
	case u <= 0:
		return a.Low
	case u >= 1:
		return a.High
	case a.Log:
		return min(max(math.Exp(a.logLow+u*a.logSpan), a.Low), a.High)
	}
	return min(a.Low+u*(a.High-a.Low), a.High)
}

// level returns the index of the legal value that owns the coordinate u.
func (a *axis) level(u float64) int {
	switch {
	case a.Type == TypeChoice:
		u = math.Round(u)
	case a.Log:
		u = math.Exp(a.logLow+u*a.logSpan) - a.Low
	default:
		u *= float64(a.levels)
	}
	return int(min(max(u, 0), float64(a.levels-1)))
}

// value returns the legal value with the given index.
func (a *axis) value(level int) float64 {
	switch {
	case a.isIndexed():
		return float64(level)
	case a.hasNumericLevels():
		return a.numbers[level]
	}
	v := a.Low + float64(level)*a.Step
	// Rounding to the decimals that were typed gives 0.3, not 0.30000000000000004.
	if scale := math.Pow10(a.decimals); a.decimals <= 22 && math.Abs(v*scale) < maxWhole {
		v = math.Round(v*scale) / scale
	}
	if level == a.levels-1 {
		v = min(v, a.High)
	}
	if v == 0 {
		return 0 // never -0
	}
	return v
}

// coordinate returns the coordinate of the legal value with the given index.
func (a *axis) coordinate(level int) float64 {
	switch {
	case a.Type == TypeChoice:
		return float64(level)
	case a.Log:
		return a.encode(a.value(level))
	}
	return (float64(level) + 0.5) / float64(a.levels)
}

// snap returns the coordinate of the legal value nearest to u.
func (a *axis) snap(u float64) float64 {
	if a.levels > 0 {
		return a.coordinate(a.level(u))
	}
	return min(max(u, 0), 1)
}

// limits returns the coordinates of the first and last legal values.
func (a *axis) limits() (low, high float64) {
	if a.levels > 0 {
		return a.coordinate(0), a.coordinate(a.levels - 1)
	}
	return 0, 1
}
