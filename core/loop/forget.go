package loop

import (
	"hash/fnv"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/design"
)

// CanForget reports whether the method only follows a design, and so needs little of an ended trial but that its setting was tried.
func (l *Loop) CanForget() bool {
	return l.method.Surrogate == nil && l.method.Optimizer == nil && l.fidelity == nil && len(l.priors) == 0 && !l.task.Space.IsConstrained()
}

// Forget frees the ended trials that no suggestion will need, if [Loop.CanForget], and returns the former indices of the others.
// From then on the loop describes and indexes only those. Unless one of them is corrected after it has ended, the
// suggestions are what they would have been.
func (l *Loop) Forget() (kept []int) {
	ended, needed := l.statuses[core.Complete]+l.statuses[core.Failed], gapTrials
	if l.method.Design == design.Random && l.task.Initial == 0 {
		needed = 0 // it never fills a gap
	}
	trials, suggested, canForget := l.trials, l.suggested, l.CanForget()
	var marks []uint64
	for i, trial := range trials {
		switch {
		case !canForget || trial.Status == core.Pending:
			kept = append(kept, i)
		case trial.Status == core.Withdrawn:
		case ended > needed:
			marks, ended = append(marks, markOf(l.key(trial.Setting))), ended-1
		default:
			kept = append(kept, i)
		}
	}
	if len(kept) == len(trials) {
		return kept
	}
	l.forgotten, l.marks = l.forgotten+len(trials)-len(kept), slices.Concat(l.marks, marks)
	slices.Sort(l.marks)
	listed := l.pool // its counts include forgotten trials, and so stay as they are
	l.trials, l.ruledOut, l.history, l.uses, l.best, l.bills, l.pool = nil, nil, l.newHistory(), map[string]int{}, -1, nil, nil
	clear(l.statuses[:])
	for _, i := range kept {
		l.append(trials[i])
	}
	l.suggested, l.pool = suggested, listed
	return kept
}

// markOf returns 63 bits that stand for a key. Among a million marks, one new setting in 10¹³ passes for a tried one.
func markOf(key string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(key))
	return hash.Sum64() >> 1
}

// timesTried counts the trials with a key that are not withdrawn, forgotten ones included.
func (l *Loop) timesTried(key string) int {
	if len(l.marks) == 0 {
		return l.uses[key]
	}
	mark := markOf(key)
	first, _ := slices.BinarySearch(l.marks, mark)
	end, _ := slices.BinarySearch(l.marks, mark+1)
	return l.uses[key] + end - first
}
