package loop

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/normal"
)

// Prior is a belief about where a parameter's best value lies.
type Prior struct {
	Parameter string
	// Center is a value as a [space.Setting] holds it.
	Center float64
	// Confidence defaults to Medium.
	Confidence Confidence
}

// Confidence says how near to a prior's centre the best value is thought to be.
type Confidence string

// The levels of Confidence.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)

// spreads holds for each confidence the deviation of a number, as a share of its
// range, and the chance that a choice is drawn at random and not taken from the prior.
var spreads = map[Confidence]struct{ deviation, doubt float64 }{Low: {0.25, 0.7}, Medium: {0.1, 0.4}, High: {0.03, 0.15}}

// prior is a Prior in a column's coordinates.
type prior struct {
	column int
	// choices is 0 for a number.
	choices                  int
	centre, deviation, doubt float64
}

type priors []prior

func newPriors(task Task) (all priors, err error) {
	for _, p := range task.Priors {
		j := task.Space.Index(p.Parameter)
		spread, known := spreads[cmp.Or(p.Confidence, Medium)]
		switch {
		case j < 0 || p.Parameter == task.Fidelity:
			return nil, fmt.Errorf("a prior names %q, which is no parameter to tune", p.Parameter)
		case !known:
			return nil, fmt.Errorf("unknown confidence %q; expected low, medium or high", p.Confidence)
		case isNotFinite(p.Center):
			return nil, fmt.Errorf("the prior of %s has the centre %v", p.Parameter, p.Center)
		}
		setting := slices.Repeat(space.Setting{math.NaN()}, task.Space.Dim())
		setting[j] = p.Center
		q, column := prior{column: j, centre: task.Space.Encode(setting).Data[j], deviation: spread.deviation, doubt: spread.doubt}, task.Space.Columns()[j]
		if column.Kind == core.Choice {
			q.choices = column.Levels
		} else if column.Levels > 0 {
			q.deviation = max(q.deviation, 0.5/float64(column.Levels))
		}
		if q.choices > 0 && !task.Space.Contains(j, p.Center) || q.choices == 0 && !(q.centre >= 0 && q.centre <= 1) {
			return nil, fmt.Errorf("the prior of %s has the centre %v, which is out of range", p.Parameter, p.Center)
		}
		all = append(all, q)
	}
	return all, nil
}

// areStarting reports whether the next trial is a starting point that follows the priors.
// Those are the first and, for a method with a model, two in three, so that a wrong prior cannot hide the rest of the space.
func (ps priors) areStarting(l *Loop) bool {
	return len(ps) > 0 && (l.suggested == l.task.Initial ||
		l.method.Surrogate != nil && l.suggested%3 != 2 && len(l.trials)-l.statuses[core.Withdrawn] < l.method.Initial)
}

// followPriors returns the priors' centres at first, and then draws from them.
func (s *step) followPriors() (space.Setting, error) {
	cube := s.design(s.suggested)
	point := slices.Clone(cube)
	s.within.FromCube(point)
	for _, p := range s.priors {
		switch u := cube[p.column]; {
		case s.suggested == s.task.Initial || p.choices > 0 && u >= p.doubt:
			point[p.column] = p.centre
		case p.choices > 0:
			point[p.column] = math.Floor(u / p.doubt * float64(p.choices))
		default:
			low, high := normal.CDF(-p.centre/p.deviation), normal.CDF((1-p.centre)/p.deviation)
			point[p.column] = p.centre + p.deviation*math.Sqrt2*math.Erfinv(2*(low+u*(high-low))-1)
		}
	}
	if legal := s.within.NewPoints(1); s.within.Add(&legal, point) {
		point = legal.Data
	}
	setting, err := s.settle(point, design.LatinHypercube)
	if err == nil && s.suggested == s.task.Initial {
		s.restoreCentres(setting, point)
	}
	return setting, err
}

// restoreCentres gives a setting the very numbers that the user typed, where decoding has rounded them.
func (s *step) restoreCentres(setting space.Setting, point []float64) {
	typed := slices.Clone(setting)
	for k, p := range s.priors {
		if center := s.task.Priors[k].Center; s.within.IsContinuous(p.column) && point[p.column] == p.centre && math.Abs(typed[p.column]-center) <= 1e-9*math.Abs(center)+1e-12 {
			typed[p.column] = center
		}
	}
	if s.within.Candidates() == nil && s.within.Allows(typed) && s.isNew(typed) {
		copy(setting, typed)
	}
}

// priorWeight is the priors' density, to a power that fades as results come in (πBO; Hvarfner et al., 2022).
type priorWeight struct {
	priors
	power float64
}

// priorsWeight returns nil if there are no priors, or if the results say that they are wrong:
// the more likely that the priors make a trial's setting, the worse its result tends to be.
func (s *step) priorsWeight(ctx context.Context) (weight, error) {
	if len(s.priors) == 0 {
		return nil, nil
	}
	complete := s.indices(core.Complete)
	densities := make([]float64, len(complete))
	if err := (priorWeight{s.priors, 1}).addLog(ctx, s.history.X.Select(complete), densities, nil); err != nil {
		return nil, err
	}
	// Constraints and other objectives can make a setting the best although its first objective is poor.
	isPlain := s.history.Objectives+s.history.Constraints == 1
	chance := 0.5 / math.Sqrt(float64(len(complete))) // half a standard error
	if isPlain && stat.Correlation(places(densities), places(s.values(0, complete)), nil) > chance {
		return nil, nil
	}
	const firstPower = 8
	return priorWeight{s.priors, firstPower / float64(max(len(complete)-s.method.Initial, 0)+1)}, nil
}

// places returns for each value the number of lower ones.
func places(values []float64) []float64 {
	sorted, places := slices.Sorted(slices.Values(values)), make([]float64, len(values))
	for i, v := range values {
		lower, _ := slices.BinarySearch(sorted, v)
		places[i] = float64(lower)
	}
	return places
}

func (w priorWeight) addLog(_ context.Context, points core.Points, values, slopes []float64) error {
	for i := range values {
		for _, p := range w.priors {
			if points.IsInactive(i, p.column) {
				continue
			}
			value, slope := p.logDensity(points.Row(i)[p.column])
			values[i] += w.power * value
			if slopes != nil {
				slopes[i*points.Dim+p.column] += w.power * slope
			}
		}
	}
	return nil
}

// logDensity returns the logarithm of the density relative to that at the centre, and its slope.
// It has the tails of Student's t, so that no value is ruled out.
func (p prior) logDensity(u float64) (value, slope float64) {
	if p.choices > 0 {
		if u == p.centre {
			return 0, 0
		}
		other := p.doubt / float64(p.choices)
		return math.Log(other / (other + 1 - p.doubt)), 0
	}
	const freedom = 4.0
	z := (u - p.centre) / p.deviation
	return -(freedom + 1) / 2 * math.Log1p(z*z/freedom), -(freedom + 1) * z / (freedom + z*z) / p.deviation
}
