package insight

import (
	"math"

	"github.com/bolab-project/bolab/core/loop"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/study"
	"github.com/bolab-project/bolab/study/spec"
)

// competes reports whether a trial is feasible and at the fidelity of the best ones, of which there must be some.
func competes(file *spec.Study, t study.Trial, best []study.Trial) bool {
	return file.Level(t.Setting) == file.Level(best[0].Setting) && t.IsFeasible(file)
}

// BestSoFar returns an objective's best value up to each trial, or NaN while there is none. Only trials that
// compete with the study's best count: those that are feasible, and at the same fidelity.
func BestSoFar(file *spec.Study, trials, best []study.Trial, objective loop.Objective) []float64 {
	values, lowest := make([]float64, len(trials)), math.NaN()
	for i, t := range trials {
		if v := loss(objective, t.Outcomes[objective.Name]); len(best) > 0 && !(v >= lowest) && competes(file, t, best) {
			lowest = v
		}
		values[i] = loss(objective, lowest)
	}
	return values
}

// Hypervolumes is like [BestSoFar] for the hypervolume, and also returns the one reference that all are
// measured from, which is that of [study.Hypervolume]. Both are nil if nothing is feasible, or it would take too long.
func Hypervolumes(file *spec.Study, trials, front []study.Trial) (volumes, reference []float64) {
	if len(front) == 0 {
		return nil, nil
	}
	points := make([][]float64, len(front))
	for i, t := range front {
		points[i] = losses(file, t)
	}
	corner := pareto.Reference(points)
	for k, objective := range file.Objectives {
		if objective.Reference != nil {
			corner[k] = loss(objective, *objective.Reference)
		}
		reference = append(reference, loss(objective, corner[k]))
	}
	const mostSteps, mostNumbers = 2e8, 2e6
	region, volume, steps := pareto.NewRegion(corner), 0.0, 0
	for _, t := range trials {
		if competes(file, t, front) {
			volume, steps = volume+region.Add(losses(file, t)), steps+region.Size()
		}
		if volumes = append(volumes, volume); steps > mostSteps || region.Size()*len(corner) > mostNumbers {
			return nil, nil
		}
	}
	return volumes, reference
}
