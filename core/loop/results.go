package loop

import (
	"cmp"
	"math"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/pareto"
	"github.com/bolab-project/bolab/internal/indexed"
)

// Feasible reports whether a trial is complete, has a setting of the task's space, and was measured to meet every constraint.
func (l *Loop) Feasible(index int) bool {
	return l.trials[index].Status == core.Complete && l.violation(index) == 0
}

// Best returns the index of the feasible trial with the best measured value of the first
// objective, among those at the highest fidelity that any has. It is -1 if none is feasible.
func (l *Loop) Best() int { return l.best }

// Front returns the feasible trials that no other beats in every objective,
// among those at the highest fidelity that any has.
func (l *Loop) Front() []int {
	rivals := slices.DeleteFunc(l.indices(core.Complete), func(i int) bool { return !l.Feasible(i) || l.effort(i) < l.effort(l.best) })
	return l.undominated(rivals)
}

// undominated returns those of the given trials that none of the others beats in every objective.
func (l *Loop) undominated(trials []int) []int {
	points := make([][]float64, len(trials))
	for row, i := range trials {
		points[row] = l.losses(i)
	}
	return indexed.Pick(trials, pareto.Front(points))
}

// rank brings best up to date after a trial has been stored.
func (l *Loop) rank(index int) {
	contenders := []int{index}
	if index == l.best {
		l.best, contenders = -1, l.indices(core.Complete)
	}
	for _, i := range contenders {
		if l.Feasible(i) && (l.best < 0 || cmp.Or(
			cmp.Compare(l.effort(l.best), l.effort(i)), cmp.Compare(l.losses(i)[0], l.losses(l.best)[0]), i-l.best) < 0) {
			l.best = i
		}
	}
}

// losses returns a trial's objectives, with lower being better.
func (l *Loop) losses(index int) []float64 {
	return l.history.Y[index*l.history.Objectives:][:l.history.Objectives]
}

// excesses returns the values of a trial's constraints.
func (l *Loop) excesses(index int) []float64 {
	return l.history.C[index*l.history.Constraints:][:l.history.Constraints]
}

// violation returns a trial's overshoot, or infinity if the task's space rules it out.
func (l *Loop) violation(index int) float64 {
	if l.ruledOut[index] {
		return math.Inf(1)
	}
	return l.overshoot(index)
}

// overshoot returns the sum of the amounts by which a trial breaks the
// constraints, which is infinite if one was not measured.
func (l *Loop) overshoot(index int) (sum float64) {
	for _, excess := range l.excesses(index) {
		if math.IsNaN(excess) {
			return math.Inf(1)
		}
		sum += max(excess, 0)
	}
	return sum
}

// value returns a complete trial's kth outcome: a loss, or beyond those an excess.
func (l *Loop) value(k, index int) float64 {
	if k < l.history.Objectives {
		return l.losses(index)[k]
	}
	return l.excesses(index)[k-l.history.Objectives]
}

func (l *Loop) values(k int, trials []int) []float64 {
	values := make([]float64, len(trials))
	for row, i := range trials {
		values[row] = l.value(k, i)
	}
	return values
}
