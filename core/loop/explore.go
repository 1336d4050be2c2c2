package loop

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
	"github.com/bolab-project/bolab/core/space"
	"github.com/bolab-project/bolab/internal/indexed"
)

// sharedStart returns a starting point that does not depend on the method.
func (s *step) sharedStart() (_ space.Setting, err error) {
	if s.shared == nil {
		if s.shared, err = design.New(design.LatinHypercube, s.within.Dim(), s.task.Initial, s.task.Seed.For("design", 0)); err != nil {
			return nil, err
		}
	}
	return s.followDesign(s.shared, design.LatinHypercube)
}

// followDesign returns a design's next point.
func (s *step) followDesign(points design.Design, kind design.Kind) (space.Setting, error) {
	point := points(s.suggested)
	for j, column := range s.within.Columns() {
		if size := float64(s.designSize); kind == design.LatinHypercube && column.Kind == core.Choice && column.Levels <= s.designSize {
			// A slice can straddle two values, but the slices' middles miss none.
			point[j] = (math.Floor(point[j]*size) + 0.5) / size
		}
	}
	s.within.FromCube(point)
	return s.settle(point, kind)
}

// settle returns the setting at a point of a design, or else another in the spirit of the design.
func (s *step) settle(point []float64, kind design.Kind) (space.Setting, error) {
	if s.within.Candidates() == nil {
		if setting := s.within.Decode(point); s.within.Allows(setting) && s.isNew(setting) {
			return setting, nil
		}
	}
	switch {
	case kind == design.Random:
		return s.anySetting()
	case s.within.Candidates() != nil:
		return s.nearest(point)
	}
	return s.fillGap()
}

// anySetting returns a new setting at random.
func (s *step) anySetting() (space.Setting, error) {
	rng := s.seed.For("any", 0).Rand()
	// Trying one first saves drawing a whole sample when there is plenty of room.
	var first space.Setting
	if candidates := s.within.Candidates(); candidates != nil {
		first = candidates[rng.IntN(len(candidates))]
	} else {
		first = s.within.Decode(s.within.Sample(rng, 1).Row(0))
	}
	if s.isNew(first) {
		return first, nil
	}
	from, open, err := s.openSample()
	if err != nil {
		return nil, err
	}
	return from.settings[open[rng.IntN(len(open))]], nil
}

// nearest returns the new setting that is nearest to a point, among a sample of them.
func (s *step) nearest(point []float64) (space.Setting, error) {
	from, open, err := s.openSample()
	if err != nil {
		return nil, err
	}
	return from.pick(open, func(other []float64) float64 { return -s.distance(point, other) }), nil
}

// gapTrials is the number of the latest trials that fillGap keeps away from.
const gapTrials = 2000

// fillGap returns a new setting that is far from every trial.
func (s *step) fillGap() (space.Setting, error) {
	from, open, err := s.openSample()
	if err != nil {
		return nil, err
	}
	// More options than these would mostly find the corners.
	const options = 32
	order := s.seed.For("gap", 0).Rand().Perm(len(open))
	tried := s.indices(core.Pending, core.Complete, core.Failed)
	tried = tried[max(len(tried)-gapTrials, 0):]
	return from.pick(indexed.Pick(open, order[:min(len(order), options)]), func(point []float64) float64 {
		least := math.Inf(1)
		for _, i := range tried {
			// By their amounts alone, the blends that are furthest apart would be the pure ingredients.
			other := s.history.X.Row(i)
			least = min(least, s.distance(point, other)+float64(s.within.SupportDistance(point, other)))
		}
		return least
	}), nil
}

// distance is the squared distance between two points, with different choices 1 apart.
func (l *Loop) distance(a, b []float64) (sum float64) {
	for j := range a {
		if !l.history.Columns[j].Fidelity {
			sum += min((a[j]-b[j])*(a[j]-b[j]), 1)
		}
	}
	return sum
}

func (l *Loop) isNew(setting space.Setting) bool { return l.uses[l.key(setting)] == 0 }

// isRepeat reports whether suggesting a point would waste a trial.
func (s *step) isRepeat(point []float64) bool {
	// Nearer than this, two points differ by rounding and not by intent.
	const resolution = 1e-8
	setting := s.within.Decode(point)
	same := func(i int) bool {
		for j, u := range s.history.X.Row(i) {
			if s.history.Columns[j].Fidelity {
				continue
			}
			if v := s.trials[i].Setting[j]; v != setting[j] && !math.IsNaN(v) && !s.within.IsContinuous(j) || math.Abs(u-point[j]) > resolution {
				return false
			}
		}
		return true
	}
	if s.task.Noisy {
		return slices.ContainsFunc(s.indices(core.Pending, core.Failed), same)
	}
	return !s.isNew(setting) || slices.ContainsFunc(s.indices(core.Pending, core.Complete, core.Failed), same)
}
