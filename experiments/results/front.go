package results

import (
	"math"
	"slices"

	"github.com/bolab-project/bolab/core/pareto"
)

// loss returns a value with the sign that makes lower better. It is its own inverse.
func (o Objective) loss(value float64) float64 {
	if o.Maximize {
		return 0 - value
	}
	return value
}

// losses returns a trial's point among the objectives, or nil if it cannot be on the front.
func (p Problem) losses(t Trial) []float64 {
	if !t.Feasible() || t.Fidelity < p.Fidelity.High {
		return nil
	}
	point := make([]float64, len(p.Objectives))
	for k, o := range p.Objectives {
		point[k] = o.loss(t.Value[k])
	}
	return point
}

func (p Problem) lacksReference() bool {
	return len(p.Objectives) > 1 && slices.ContainsFunc(p.Objectives, func(o Objective) bool { return o.Reference == nil || o.Inferred })
}

// MeasureFront gives each trial the hypervolume so far as its Best, if p has
// several objectives and a reference for each.
func (r *Run) MeasureFront(p Problem) {
	if len(p.Objectives) == 1 || slices.ContainsFunc(p.Objectives, func(o Objective) bool { return o.Reference == nil }) {
		return
	}
	var reference []float64
	for _, o := range p.Objectives {
		reference = append(reference, o.loss(*o.Reference))
	}
	region, volume, best, regret := pareto.NewRegion(reference), 0.0, None(), None()
	for i, t := range r.Trials {
		if point := p.losses(t); point != nil {
			volume += region.Add(point)
			if best = Number(min(volume, math.MaxFloat64)); p.Optimum != nil {
				regret = Number(max(*p.Optimum-volume, 0))
			}
		}
		r.Trials[i].Best, r.Trials[i].Regret = best, regret
	}
}

// InferReferences measures the runs of each problem that was given no reference
// for one of its several objectives. It takes one from the Pareto front of all
// those runs together, so it must be called again when there are more.
func (r *Results) InferReferences() {
	r.Problems = slices.Clone(r.Problems)
	for i, p := range r.Problems {
		if !p.lacksReference() {
			continue
		}
		var runs []*Run
		for _, m := range r.Methods {
			runs = append(runs, r.Runs(m.Name, p.Name)...)
		}
		runs = slices.DeleteFunc(runs, func(run *Run) bool { return run == nil })
		r.Problems[i].Objectives = p.inferred(runs)
		for _, run := range runs {
			run.MeasureFront(r.Problems[i])
		}
	}
}

// inferred returns p's objectives with the references that runs suggest, if any has a feasible result.
func (p Problem) inferred(runs []*Run) []Objective {
	var points [][]float64
	for _, run := range runs {
		for _, t := range run.Trials {
			if point := p.losses(t); point != nil {
				points = append(points, point)
			}
		}
	}
	objectives := slices.Clone(p.Objectives)
	for k, bound := range pareto.Reference(points) {
		if o := &objectives[k]; o.Reference == nil || o.Inferred {
			o.Reference, o.Inferred = new(o.loss(bound)), true
		}
	}
	return objectives
}
