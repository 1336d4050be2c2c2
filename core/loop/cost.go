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
func (l *Loop) Spent() float64 {
	total := l.total()
	if total.unpriced == 0 {
		return total.paid
	}
	return total.paid + l.costPerEffort()*total.unpriced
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
	total := l.total()
	return cmp.Or(total.cost, 1) / cmp.Or(total.effort, 1)
}

// bill holds sums over trials.
type bill struct {
	// cost and effort are those of the trials that measured their cost.
	cost, effort float64
	// Of the trials that count as spent, paid is the measured cost, and unpriced the effort of those without one.
	paid, unpriced float64
}

// total returns the bill of all trials. It adds them in their order, and not as
// they change, so that a resumed run rounds the same way.
func (l *Loop) total() (sum bill) {
	if len(l.bills) > 0 {
		sum = l.bills[len(l.bills)-1]
	}
	for i := len(l.bills); i < len(l.trials); i++ {
		trial, added := l.trials[i], l.added(i)
		if trial.Cost > 0 {
			sum.cost, sum.effort, added = sum.cost+trial.Cost, sum.effort+added, 0
		}
		if trial.Suggested && trial.Status != core.Withdrawn {
			sum.paid, sum.unpriced = sum.paid+trial.Cost, sum.unpriced+added
		}
		l.bills = append(l.bills, sum)
	}
	return sum
}
