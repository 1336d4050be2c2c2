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
func (s *Study) Best() []Trial { return frontOf(s.Spec, s.Trials()) }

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

// beats reports whether the feasible trial a keeps b out of the best.
func beats(file *spec.Study, a, b Trial) bool {
	if gap := cmp.Compare(file.Level(a.Setting), file.Level(b.Setting)); gap != 0 {
		return gap > 0
	}
	first, second := a.losses(file), b.losses(file)
	return pareto.Dominates(first, second) || len(first) == 1 && first[0] == second[0] && byEnd(a, b) < 0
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
