package loop

import (
	"cmp"

	"github.com/bolab-project/bolab/core"
)

// Cost returns a trial's measured cost if it has one, or else the fidelity
// that it adds to the trial that it continues, or else 1.
func (l *Loop) Cost(index int) float64 { return cmp.Or(l.trials[index].Cost, l.added(index)) }

// Spent returns the cost of the suggested trials that are not withdrawn.
// Where some have measured theirs, the others count at the mean rate.
func (l *Loop) Spent() (sum float64) {
	rate := l.costPerEffort()
	for i, trial := range l.trials {
		if trial.Suggested && trial.Status != core.Withdrawn {
			sum += cmp.Or(trial.Cost, rate*l.added(i))
		}
	}
	return sum
}

// added returns the fidelity that a trial adds to the one that it continues.
func (l *Loop) added(index int) float64 {
	if earlier := l.Continues(index); earlier >= 0 {
		return l.effort(index) - l.effort(earlier)
	}
	return l.effort(index)
}

// costPerEffort returns the mean cost of a unit of fidelity.
func (l *Loop) costPerEffort() float64 {
	cost, effort := 0.0, 0.0
	for i, trial := range l.trials {
		if trial.Cost > 0 {
			cost, effort = cost+trial.Cost, effort+l.added(i)
		}
	}
	return cmp.Or(cost, 1) / cmp.Or(effort, 1)
}
