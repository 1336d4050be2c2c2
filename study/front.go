package study

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/study/spec"
)

// Best returns the best feasible trial or, with several objectives, the Pareto set from the best
// in the first to the worst. Only trials at the highest fidelity that a feasible one has compete.
// The result must not be modified.
func (s *Study) Best() []Trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	best := s.ledger.best()
	if reaped := s.reaped(); len(reaped) > 0 {
		return frontOf(s.Spec, slices.Concat(best, reaped))
	}
	return best
}

// HasFeasible reports whether a stored result meets every constraint.
func (s *Study) HasFeasible() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.feasible > 0
}

// front follows the best trials as others end.
type front struct {
	// known is false when the rest must be worked out from all the trials.
	known bool
	// trials is replaced when it changes, and never modified. points holds their losses.
	trials []Trial
	points [][]float64
}

// mostAdmissions is the number of new trials beyond which the front is worked out afresh.
const mostAdmissions = 100

func (l *ledger) best() []Trial {
	if f := &l.front; !f.known {
		*f, l.drought.known = front{known: true, trials: frontOf(l.spec, l.trials)}, false
		for _, t := range f.trials {
			f.points = append(f.points, t.losses(l.spec))
		}
	}
	return l.front.trials
}

// note takes account of a trial's change from old to t, and reports whether the front is known to be as it was.
func (f *front) note(file *spec.Study, old, t Trial) (same bool) {
	f.known = f.known && old.Ended.IsZero()
	return f.known && (!t.IsFeasible(file) || !f.admit(file, t))
}

// admit adds a feasible trial in place of those that it beats, unless one beats it.
func (f *front) admit(file *spec.Study, t Trial) bool {
	if len(f.trials) > 0 {
		switch cmp.Compare(file.Level(t.Setting), file.Level(f.trials[0].Setting)) {
		case -1:
			return false
		case 1:
			f.trials, f.points = nil, nil
		}
	}
	point, at := t.losses(file), 0
	// Only a trial that comes earlier in the front's order can beat another, and with one objective it always does.
	beats := func(earlier, later []float64) bool { return len(point) == 1 || pareto.Dominates(earlier, later) }
	for ; at < len(f.trials); at++ {
		if order := slices.Compare(f.points[at], point); order > 0 || order == 0 && byEnd(f.trials[at], t) > 0 {
			break
		}
		if beats(f.points[at], point) {
			return false
		}
	}
	trials := append(append(make([]Trial, 0, len(f.trials)+1), f.trials[:at]...), t)
	points := append(append(make([][]float64, 0, len(f.trials)+1), f.points[:at]...), point)
	for i := at; i < len(f.trials); i++ {
		if !beats(point, f.points[i]) {
			trials, points = append(trials, f.trials[i]), append(points, f.points[i])
		}
	}
	f.trials, f.points = trials, points
	return true
}

func frontOf(file *spec.Study, trials []Trial) []Trial {
	rivals := rivalsOf(file, trials)
	points := make([][]float64, len(rivals))
	for i, t := range rivals {
		points[i] = t.losses(file)
	}
	var front []Trial
	for _, i := range unbeaten(points, func(a, b int) int { return byEnd(*rivals[a], *rivals[b]) }) {
		front = append(front, *rivals[i])
	}
	return front
}

// rivalsOf returns the feasible trials at the highest fidelity that any of them has.
func rivalsOf(file *spec.Study, trials []Trial) (rivals []*Trial) {
	highest := 0.0
	for i, t := range trials {
		level := file.Level(t.Setting)
		if level < highest || !t.IsFeasible(file) {
			continue
		}
		if level > highest {
			highest, rivals = level, rivals[:0]
		}
		rivals = append(rivals, &trials[i])
	}
	return rivals
}

// unbeaten returns the indices of the points that no other beats, in the order of their
// values and then of tie. With one objective that is a single point.
func unbeaten(points [][]float64, tie func(a, b int) int) []int {
	order := func(a, b int) int { return cmp.Or(slices.Compare(points[a], points[b]), tie(a, b)) }
	if len(points) == 0 || len(points[0]) > 1 {
		return slices.SortedFunc(slices.Values(pareto.Front(points)), order)
	}
	best := 0
	for i := range points {
		if order(i, best) < 0 {
			best = i
		}
	}
	return []int{best}
}

func byEnd(a, b Trial) int { return cmp.Or(a.Ended.Compare(b.Ended), a.Number-b.Number) }

// losses returns a complete trial's objectives, with lower being better.
func (t Trial) losses(file *spec.Study) []float64 {
	losses := make([]float64, len(file.Objectives))
	for k, objective := range file.Objectives {
		losses[k] = loss(objective, t.Outcomes[objective.Name])
	}
	return losses
}

func loss(objective loop.Objective, v float64) float64 {
	if objective.Maximize {
		return -v
	}
	return v
}

// Hypervolume returns the volume between a Pareto set and the objectives' references, for which
// a value just beyond the set stands in where the file gives none. It is NaN if it would take too long.
func Hypervolume(file *spec.Study, front []Trial) float64 {
	const mostSteps = 1e8
	if power := (len(file.Objectives) + 1) / 2; math.Pow(float64(len(front)), float64(power)) > mostSteps {
		return math.NaN()
	}
	points := make([][]float64, len(front))
	for i, t := range front {
		points[i] = t.losses(file)
	}
	reference := pareto.Reference(points)
	for k, objective := range file.Objectives {
		if objective.Reference != nil {
			reference[k] = loss(objective, *objective.Reference)
		}
	}
	return pareto.Hypervolume(points, reference)
}
