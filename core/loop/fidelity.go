package loop

import (
	"fmt"
	"slices"

	"github.com/bolab-project/bolab/core"
	"github.com/bolab-project/bolab/core/space"
)

// fidelity is the parameter that sets the effort spent on a trial.
type fidelity struct {
	column    int
	low, high float64
	// full is the coordinate of high.
	full float64
	// ladder is nil if an optimizer chooses the fidelities.
	ladder *ladder
	// families lists the trials that are not withdrawn, in order, by the key of their setting at full fidelity.
	families map[string][]int
	// highest holds by the same key the highest fidelity that a trial was made with, even if it was withdrawn.
	highest map[string]float64
	// top is the part of the space whole that is at full fidelity.
	whole, top *space.Space
}

func newFidelity(task Task, method Method) (*fidelity, error) {
	if task.Fidelity == "" {
		return nil, nil
	}
	j := task.Space.Index(task.Fidelity)
	if j < 0 {
		return nil, fmt.Errorf("the fidelity %q is no parameter", task.Fidelity)
	}
	p := task.Space.Parameters()[j]
	if !p.Log || p.When != "" || task.Space.Dim() == 1 {
		return nil, fmt.Errorf("the fidelity %q must be an unconditional number on a log scale, beside other parameters", p.Name)
	}
	if task.Space.IsTied(j) {
		return nil, fmt.Errorf("a setting must be able to go on to any fidelity, so neither a condition nor a constraint can name %q", p.Name)
	}
	f := &fidelity{column: j, low: p.Low, high: p.High, families: map[string][]int{}, highest: map[string]float64{}}
	top, err := f.atTop(task.Space)
	if err != nil {
		return nil, err
	}
	f.full = top.Encode(top.Decode(make([]float64, top.Dim()))).Data[j]
	if !core.TraitsOf(method.Optimizer).Has(core.Fidelity) {
		f.ladder = newLadder(p, method)
	}
	return f, nil
}

// atTop returns the part of a space that is at full fidelity.
func (f *fidelity) atTop(whole *space.Space) (*space.Space, error) {
	if f.whole != whole {
		top, err := whole.Fix(f.column, f.high)
		if err != nil {
			return nil, err
		}
		f.whole, f.top = whole, top
	}
	return f.top, nil
}

// isScheduled reports whether there is a fidelity, and the loop chooses it.
func (f *fidelity) isScheduled() bool { return f != nil && f.ladder != nil }

// raise notes a new trial's setting, and reports whether it has been tried before, but only at lower fidelities.
func (f *fidelity) raise(setting space.Setting) bool {
	key, effort := f.with(setting, f.high).Key(), setting[f.column]
	before, known := f.highest[key]
	f.highest[key] = max(before, effort)
	return known && effort > before
}

// with returns a copy of a setting with another fidelity.
func (f *fidelity) with(setting space.Setting, effort float64) space.Setting {
	setting = slices.Clone(setting)
	setting[f.column] = effort
	return setting
}

// key returns text that is the same for settings that differ at most in fidelity.
func (l *Loop) key(setting space.Setting) string {
	if f := l.fidelity; f != nil {
		setting = f.with(setting, f.high)
	}
	return setting.Key()
}

// family returns the trials that have a trial's setting at any fidelity. The task must have one.
func (l *Loop) family(index int) []int { return l.fidelity.families[l.key(l.trials[index].Setting)] }

// furthest returns the last of a family's trials at the highest fidelity that any has, or -1 if it is empty.
func (l *Loop) furthest(family []int) int {
	furthest := -1
	for _, i := range slices.Backward(family) {
		if furthest < 0 || l.effort(i) > l.effort(furthest) {
			furthest = i
		}
		if !l.isBelowFullFidelity(furthest) {
			break
		}
	}
	return furthest
}

// effort returns a trial's fidelity, counting none as more than the highest, or 1 if the task has none.
func (l *Loop) effort(index int) float64 {
	if l.fidelity == nil {
		return 1
	}
	return min(l.trials[index].Setting[l.fidelity.column], l.fidelity.high)
}

func (l *Loop) isBelowFullFidelity(index int) bool {
	return l.fidelity != nil && l.effort(index) < l.fidelity.high
}

// isSuperseded reports whether a trial's setting has a result at a higher fidelity.
func (l *Loop) isSuperseded(index int) bool {
	return l.fidelity != nil && slices.ContainsFunc(l.family(index), func(i int) bool {
		return l.trials[i].Status == core.Complete && l.effort(i) > l.effort(index)
	})
}

// Continues returns the trial that the given one takes to a higher fidelity, or -1. That is the
// last before it with the same setting, if the loop suggested it and it is complete at a lower fidelity.
func (l *Loop) Continues(index int) int {
	if l.fidelity == nil {
		return -1
	}
	family := l.family(index)
	at, _ := slices.BinarySearch(family, index)
	if at == 0 {
		return -1
	}
	if last := family[at-1]; l.trials[last].Suggested && l.trials[last].Status == core.Complete && l.effort(last) < l.effort(index) {
		return last
	}
	return -1
}
