package studypage

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/report/figure"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/insight"
	"github.com/bolab-project/bolab/study/store"
	"github.com/bolab-project/bolab/study/view"
)

// nameWidth is the room for a choice's name beside an axis.
const nameWidth = 62

// parameterScale is a parameter's axis.
type parameterScale struct {
	figure.Axis
	// place returns where a value goes on the axis. It keeps NaN.
	place func(float64) float64
}

// parameterScale returns one on which discrete values are evenly spaced. Any other has room for some further values.
func (b *builder) parameterScale(j int, further []float64) parameterScale {
	s, axis := b.file.Space, b.Axes[j]
	p := s.Parameters()[j]
	if !axis.Discrete || len(axis.Values) == 0 {
		values := slices.Concat(axis.Values, further)
		scale := parameterScale{figure.Linear(p.Name, values), func(v float64) float64 { return v }}
		if len(axis.Values) > 0 && (p.Log || p.Type == space.TypeOrdinal && axis.Values[0] > 0 && isSkewed(axis.Values)) {
			scale.Axis = figure.Log(p.Name, values, axis.Values[0])
		}
		return scale
	}
	var names []string
	ranks := core.Warp{From: axis.Values}
	for rank, v := range axis.Values {
		names, ranks.To = append(names, s.Format(j, v)), append(ranks.To, float64(rank))
	}
	if axis.Abridged {
		names = append(names, "(others)")
	}
	return parameterScale{figure.Named(p.Name, names, nameWidth, !s.IsText(j)), func(v float64) float64 {
		switch rank, found := slices.BinarySearch(axis.Values, v); {
		case math.IsNaN(v):
			return v
		case found:
			return float64(rank)
		case s.IsText(j) || len(axis.Values) == 1:
			return float64(len(axis.Values))
		}
		return ranks.Apply(v)
	}}
}

// isSkewed reports whether some positive ascending values would crowd at the foot of a linear axis, and less so on a logarithmic one.
func isSkewed(values []float64) bool {
	n, low, high := len(values), values[0], values[len(values)-1]
	return high > 20*low && (values[n/2]-low < 0.2*(high-low) || values[min(n/10+2, n-1)]-low < 0.03*(high-low))
}

// outcomeScale is how to lay out an outcome's values.
type outcomeScale struct {
	name string
	log  bool
	// low and high are the extremes of the results, less the outliers.
	low, high float64
	outliers  int
	// thresholds are those of the constraints on the outcome.
	thresholds []float64
}

// outcomeScale leaves out results so poor that they would flatten the others.
func (b *builder) outcomeScale(objective loop.Objective) outcomeScale {
	if s, known := b.scales[objective.Name]; known {
		return s
	}
	s := outcomeScale{name: objective.Name, low: math.NaN(), high: math.NaN(), thresholds: insight.Thresholds(b.file, b.Learned, objective.Name)}
	values := slices.DeleteFunc(outcomesOf(b.Ranked, objective.Name), math.IsNaN)
	if slices.Sort(values); len(values) > 0 {
		kept := values
		if !objective.Maximize && values[0] > 0 && isSkewed(values) {
			s.log = true
		} else {
			kept = withoutOutliers(values, objective.Maximize)
		}
		s.low, s.high, s.outliers = kept[0], kept[len(kept)-1], len(values)-len(kept)
	}
	b.scales[objective.Name] = s
	return s
}

// withoutOutliers drops from ascending values those that are far worse than the better three quarters.
func withoutOutliers(values []float64, maximize bool) []float64 {
	const far, leastValues = 50, 8
	best, poor := values[0], values[len(values)*3/4]
	if maximize {
		best, poor = values[len(values)-1], values[len(values)/4]
	}
	if len(values) < leastValues || best == poor {
		return values
	}
	return slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return (v-best)/(poor-best) > far })
}

// suiting returns a scale that is linear if the model predicts values that have no logarithm.
func (s outcomeScale) suiting(medians []float64) outcomeScale {
	s.log = s.log && !slices.ContainsFunc(medians, func(v float64) bool { return v <= 0 })
	return s
}

// reach returns how far beyond the results an axis goes for the sake of predictions.
func (s outcomeScale) reach() (low, high float64) {
	const beyond = 0.3
	if factor := math.Pow(s.high/s.low, beyond); s.log {
		return s.low / factor, s.high * factor
	}
	return s.low - beyond*(s.high-s.low), s.high + beyond*(s.high-s.low)
}

// axis returns one with room for the results and the thresholds, and for predictions that are not far beyond the results.
func (s outcomeScale) axis(title string, predictions ...float64) figure.Axis {
	low, high := s.reach()
	values := append([]float64{s.low, s.high}, s.thresholds...)
	for _, v := range predictions {
		values = append(values, min(max(v, low), high))
	}
	return s.fitted(title, values)
}

// fitted returns an axis for some values alone.
func (s outcomeScale) fitted(title string, values []float64) figure.Axis {
	if s.log {
		return figure.Log(title, slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !(v > 0) }), s.low)
	}
	return figure.Linear(title, values)
}

var thresholdPen = figure.Pen{Colour: figure.Vermillion, Width: 0.7, Dashes: []float64{3, 2}}

// limits returns a line across a chart at each threshold.
func (s outcomeScale) limits() (layers []figure.Layer) {
	for _, v := range s.thresholds {
		layers = append(layers, figure.Path{Pen: thresholdPen, Points: figure.Segment(math.Inf(-1), v, math.Inf(1), v)})
	}
	return layers
}

// remark tells of the results, and of any medians, that an axis has no room for.
func (s outcomeScale) remark(medians ...float64) string {
	low, high := s.reach()
	return sentences(only(s.outliers > 0, "The most extreme values of %s, in %s, are drawn at the edge.", s.name, view.Count(s.outliers, "result")),
		only(slices.ContainsFunc(medians, func(v float64) bool { return v < low || v > high }), "Predictions far beyond the results are drawn at the edge."))
}

// outcomesOf returns each trial's value of an outcome, or NaN if it has no result or lacks that.
func outcomesOf(trials []study.Trial, name string) []float64 {
	values := make([]float64, len(trials))
	for i, t := range trials {
		if v, ok := t.Outcomes[name]; ok && t.State == store.Complete {
			values[i] = v
		} else {
			values[i] = math.NaN()
		}
	}
	return values
}

// parametersOf returns each trial's value of parameter j, or NaN.
func parametersOf(trials []study.Trial, j int) []float64 {
	values := slices.Repeat([]float64{math.NaN()}, len(trials))
	for i, t := range trials {
		if t.Setting != nil {
			values[i] = t.Setting[j]
		}
	}
	return values
}

// places returns where some values go on the axis.
func (s parameterScale) places(values []float64) []float64 {
	places := make([]float64, len(values))
	for i, v := range values {
		places[i] = s.place(v)
	}
	return places
}

func points(x, y []float64) []figure.Point {
	all := make([]figure.Point, len(x))
	for i := range all {
		all[i] = figure.Point{X: x[i], Y: y[i]}
	}
	return all
}
